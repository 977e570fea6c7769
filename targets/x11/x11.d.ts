/** The parts of the `x11` package that we use. It ships no types. */
declare module 'x11' {
  import type { EventEmitter } from 'node:events';
  import type { Socket } from 'node:net';

  /** Returning true marks an error as handled. */
  export type Done<Reply> = (error: Error | null | undefined, reply: Reply) => boolean | void;
  type Values = Record<string, number>;

  export type Property = { type: number; format: number; bytesAfter: number; data: Buffer };
  export type Geometry = { xPos: number; yPos: number; width: number; height: number; borderWidth: number };

  /** Core requests that have a reply, written as if they returned it. */
  export interface Questions {
    InternAtom(onlyIfExists: boolean, name: string): number;
    GetAtomName(atom: number): string;
    QueryExtension(name: string): { present: number; majorOpcode: number; firstEvent: number };
    GetWindowAttributes(window: number): { klass: number; mapState: number; overrideRedirect: number };
    GetGeometry(window: number): Geometry;
    QueryTree(window: number): { parent: number; children: number[] };
    GetProperty(
      remove: number,
      window: number,
      name: number,
      type: number,
      from: number,
      longs: number,
    ): Property;
    TranslateCoordinates(from: number, to: number, x: number, y: number): { destX: number; destY: number };
    GetInputFocus(): { focus: number };
    QueryPointer(window: number): { child: number; rootX: number; rootY: number; keyMask: number };
    GetImage(
      format: number,
      from: number,
      x: number,
      y: number,
      w: number,
      h: number,
      planes: number,
    ): { data: Buffer };
    GetSelectionOwner(selection: number): number;
    QueryKeymap(): Buffer;
    GrabPointer(
      window: number,
      own: number,
      mask: number,
      pointer: number,
      keys: number,
      within: 0,
      cursor: 0,
      time: 0,
    ): number;
    GrabKeyboard(window: number, own: number, time: 0, pointer: number, keys: number): number;
  }

  export interface Commands {
    CreateWindow(
      id: number,
      parent: number,
      x: number,
      y: number,
      w: number,
      h: number,
      border: 0,
      depth: 0,
      kind: number,
      visual: 0,
      values: Values,
    ): void;
    ChangeWindowAttributes(window: number, values: Values): void;
    ConfigureWindow(window: number, values: Values): void;
    MapWindow(window: number): void;
    UnmapWindow(window: number): void;
    RaiseWindow(window: number): void;
    DestroyWindow(window: number): void;
    SetInputFocus(window: number, revertTo: number): void;
    ChangeProperty(mode: 0, window: number, name: number, type: number, format: number, data: Buffer): void;
    DeleteProperty(window: number, name: number): void;
    SetSelectionOwner(owner: number, selection: number, time: 0): void;
    ConvertSelection(requestor: number, selection: number, target: number, property: number, time: 0): void;
    SendEvent(to: number, propagate: 0, mask: number, event: Buffer): void;
    SendClientMessage(
      to: number,
      about: number,
      type: number,
      format: 32,
      data: number[],
      mask?: number,
    ): void;
    GrabButton(
      window: number,
      own: number,
      mask: number,
      pointer: number,
      keys: number,
      within: 0,
      cursor: 0,
      button: number,
      modifiers: number,
    ): void;
    GrabKey(window: number, own: number, modifiers: number, key: number, pointer: number, keys: number): void;
    UngrabButton(window: number, button: number, modifiers: number): void;
    AllowEvents(mode: number, time: number): void;
    UngrabKeyboard(time: 0): void;
    GrabServer(): void;
    UngrabServer(): void;
    ForceScreenSaver(activate: boolean): void;
    OpenFont(id: number, name: string): void;
    CreateGC(id: number, drawable: number, values: Values): void;
    ImageText8(drawable: number, gc: number, x: number, y: number, text: string): void;
    PolyRectangle(drawable: number, gc: number, coordinates: number[]): void;
  }

  export interface Segment {
    size: number;
    buffer: Buffer;
    getImage(
      from: number,
      x: number,
      y: number,
      w: number,
      h: number,
      planes: number,
      format: number,
      offset: 0,
      done: Done<unknown>,
    ): void;
    detach(done?: Done<void>): void;
  }

  type Span = { first: number; last: number };
  export type RecordRange = {
    coreRequests?: Span;
    extRequests?: { major: Span; minor: Span };
    deviceEvents?: Span;
  };
  export type Recorded = { category: number; xidBase: number; clientSwapped: boolean; data: Buffer };
  type Numbered = { majorOpcode: number; firstEvent: number };

  export interface Extensions {
    shm: { createSegment(size: number, done: Done<Segment>): void };
    damage: Numbered & {
      Create(id: number, drawable: number, level: number): void;
      Subtract(id: number, repair: 0, parts: 0): void;
      Destroy(id: number): void;
    };
    xtest: Numbered & {
      FakeInput(type: number, detail: number, delay: 0, root: number, x: number, y: number): void;
    };
    xkb: Numbered & {
      SelectEvents(
        device: number,
        affect: number,
        clear: 0,
        all: number,
        affectMap: number,
        map: number,
      ): void;
      GetState(device: number, done: Done<{ lockedMods: number; lockedGroup: number }>): void;
      LatchLockState(
        device: number,
        affectLocks: number,
        locks: number,
        lockGroup: boolean,
        group: number,
        affectLatches: 0,
        latches: 0,
        latchGroup: false,
        groupLatch: 0,
      ): void;
    };
    xinput: Numbered & {
      XIQueryDevice(device: number, done: Done<{ deviceId: number; name: string }[]>): void;
      XISelectEvents(window: number, masks: { deviceId: number; mask: string[] }): void;
    };
    record: {
      CreateContext(id: number, header: 0, clients: number[], ranges: RecordRange[]): void;
      EnableContext(id: number, onData: (recorded: Recorded) => void, done: Done<unknown>): void;
      FreeContext(id: number): void;
    };
    res: {
      QueryClientIds(specs: { client: number; mask: number }[], done: Done<{ value: number[] }[]>): void;
    };
    randr: Numbered;
    'screen-saver': {
      QueryInfo(root: number, done: Done<{ idle: number }>): void;
      Suspend(suspend: boolean): void;
    };
  }

  export interface Client extends EventEmitter, Commands {
    seq_num: number;
    /** By sequence number: how to read the reply, whom to tell, whether there are several, and those so far. */
    replies: Record<number, [(body: Buffer) => unknown, Done<never>, boolean?, unknown[]?]>;
    pack_stream: { put(request: Buffer): void; submit(expectsReply: boolean): void };
    atoms: Record<string, number>;
    atom_names: Record<number, string>;
    AllocID(): number;
    require<Name extends keyof Extensions>(name: Name, done: Done<Extensions[Name]>): void;
  }

  export interface Display {
    client: Client;
    resource_base: number;
    resource_mask: number;
    screen: { root: number; root_depth: number }[];
  }

  const x11: {
    createClient(
      options: {
        display: string;
        stream: Socket;
        auth: { name: string; data: string };
        disableBigRequests: true;
      },
      done: Done<Display>,
    ): Client;
    parseDisplay(display: string): { host: string; displayNum: string; screenNum: string | number };
    eventMask: Record<
      | 'ButtonPress'
      | 'ButtonRelease'
      | 'Exposure'
      | 'StructureNotify'
      | 'SubstructureNotify'
      | 'PropertyChange'
      | 'FocusChange',
      number
    >;
  };
  export default x11;
}

declare module 'x11/lib/keysyms.js' {
  const keysyms: Record<string, { code: number; description: string | null } | 0>;
  export default keysyms;
}

declare module 'x11/lib/auth.js' {
  type Cookie = { authName: string; authData: string };
  export default function findCookie(
    display: string,
    host: string,
    family: undefined,
    done: (error: Error | null, cookie: Cookie) => void,
  ): void;
}

declare module 'x11/lib/fdpass.js' {
  import type { Socket } from 'node:net';

  /** A socket that can carry the descriptor of a shared-memory segment, where this Node allows that. */
  const fdpass: { connect(path: string): Socket | null };
  export default fdpass;
}
