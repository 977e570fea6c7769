import { contains, distance, type Point } from '../../artifacts-schema/geometry.ts';
import type { ButtonEvent, InputEvent, KeyEvent } from '../../artifacts-schema/input.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Desktop } from '../desktop.ts';
import { edits, isPaste, isSilent, prints } from '../perception/typed-text.ts';
import { type Aim, Aiming, innermostAt } from './aim.ts';
import { type Draft, type Sight, sightOf } from './draft.ts';
import { type FocusSample, FocusSampler } from './focus-sampler.ts';
import type { HoldBack } from './hold-back.ts';
import { type Hover, Hovers, hoversBehind } from './hovers.ts';
import { Lookout } from './lookout.ts';

type Unstamped<T> = T extends unknown ? Omit<T, 'id' | 'timeMs'> : never;

const readPatienceMs = 2000;

/** Turns a person's input into trace events. Each is observed as it arrives, and written in turn. */
export class Recording {
  readonly lookout: Lookout;
  readonly aiming: Aiming;
  private readonly hovers = new Hovers();
  private readonly focus: FocusSampler;
  private readonly desktop: Desktop;
  private readonly holdBack: HoldBack;
  /** The only application to record, if the person named one. */
  private readonly only: string | undefined;
  readonly beganMs = performance.now();
  private readonly applications = new Set<string>();
  private readonly touched = new Set<string>();
  /** For each window that opened during the recording, the input before it. */
  private readonly openers = new Map<string, Stamp>();
  private queue: Promise<void> = Promise.resolve();
  private lastId = 0;
  private lastAction: Stamp | undefined;
  private lastWindow: WindowInfo | undefined;
  private typingIn: WindowInfo | undefined;
  private press: Point | undefined;
  private pointer: Point | undefined;
  private lastKind: InputEvent['kind'] | undefined;
  private sampling: Promise<void> | undefined;
  private hasNews = false;
  private readonly keysDown = new Set<number>();

  constructor(desktop: Desktop, holdBack: HoldBack, only: string | undefined) {
    [this.desktop, this.holdBack, this.only] = [desktop, holdBack, only];
    this.focus = new FocusSampler(desktop);
    this.lookout = new Lookout(desktop, (window) => this.matters(window));
    this.aiming = new Aiming(desktop, this.lookout);
    this.lookout.onGlance = (before, now) => this.glanced(before, now);
  }

  onInput(input: InputEvent): void {
    const timeMs = performance.now();
    this.hasNews = true;
    if ('at' in input) this.pointer = input.at;
    if (input.kind === 'move') this.aiming.moved(input.at);
    if (input.kind === 'key') this.onKey(input, timeMs);
    else if (input.kind === 'button') this.onButton(input, timeMs);
    else if (input.kind === 'wheel') this.onAction(input, timeMs, this.aiming.ofPointer(input.at));
    else if (this.press) this.inTurn(() => this.writeEdge(input, timeMs));
    else this.hovers.moved(input.at);
  }

  /** The person is pointing at text that is to be read under `name`. */
  onRead(name: string): void {
    const [at, timeMs] = [this.pointer, performance.now()];
    this.inTurn(async () => {
      if (!at) return;
      const { sights, window, element } = await this.aiming.afresh(at, readPatienceMs);
      await this.endTyping(sights);
      if (!window || !this.isRecorded(window)) return;
      await this.touch(window, timeMs);
      this.writeScene(sights, timeMs);
      this.write({ kind: 'read', name, at, window, element }, timeMs);
    });
  }

  /** Whether there has been input since this was last asked. */
  takeNews(): boolean {
    const { hasNews } = this;
    this.hasNews = false;
    return hasNews;
  }

  /** Resolves when all input so far is written, with the focus that it left. */
  async written(): Promise<void> {
    for (let queue; queue !== this.queue;) {
      queue = this.queue;
      await queue;
      await this.sampling;
    }
  }

  /** Writes the last scene, and releases all that was held back. */
  async finish(sights: Sight[]): Promise<void> {
    this.inTurn(async () => {
      await this.endTyping(sights);
      this.writeScene(sights, performance.now());
      this.holdBack.flush();
    });
    await this.queue;
  }

  private onKey(input: KeyEvent, timeMs: number): void {
    if (!input.down || isSilent(input)) {
      const aim = input.down ? this.aiming.ofKey() : undefined;
      return this.inTurn(async () => {
        // The release of a key that went elsewhere would tell what was typed there.
        if (aim ? this.isRecorded((await aim).window) : this.keysDown.delete(input.code))
          this.writeEdge(input, timeMs);
        if (aim) this.keysDown.add(input.code);
      });
    }
    const aim = this.aiming.ofKey(!prints({ input }) && !edits(input) && !isPaste(input));
    const pasted = isPaste(input)
      ? aim.then(({ window }) => (this.isRecorded(window) ? this.desktop.readClipboard() : undefined))
      : undefined;
    this.onAction(input, timeMs, aim, pasted);
  }

  private onButton(input: ButtonEvent, timeMs: number): void {
    const { press } = this;
    this.press = input.down ? input.at : undefined;
    if (input.down) return this.onAction(input, timeMs, this.aiming.ofPress(input.at));
    if (press && distance(press, input.at) > 4)
      return this.onAction(input, timeMs, this.aiming.ofPointer(input.at));
    this.hovers.acted(input.at);
    const stamp = this.lastAction;
    this.inTurn(() => this.writeEdge(input, timeMs));
    if (stamp) this.inTurn(() => this.sampleFocus());
  }

  private onAction(
    input: InputEvent,
    timeMs: number,
    aiming: Promise<Aim>,
    pasting?: Promise<string | undefined>,
  ): void {
    const previous = this.lastAction;
    const stamp: Stamp = (this.lastAction = {});
    const hovers = this.hovers.acted('at' in input ? input.at : undefined);
    const observed = Promise.all([aiming, pasting]);
    observed.catch(() => {});
    this.inTurn(async () => {
      const [{ sights, window, element }, pasted] = await observed;
      const typing = input.kind === 'key' && (prints({ input, pasted }) || edits(input));
      const continues = typing
        ? window?.id === this.typingIn?.id
        : input.kind === 'wheel' && this.lastKind === 'wheel';
      const aftermath =
        typing && continues
          ? undefined
          : await this.endTyping(sights, input.kind === 'key' && input.key === 'Tab');
      this.lastWindow = this.isRecorded(window) ? window : undefined;
      if (!window || !this.lastWindow) return;
      // A window that an input went to was there before it, though we saw it only afterwards.
      if (previous && this.openers.get(window.id) === stamp) this.openers.set(window.id, previous);
      await this.touch(window, timeMs);
      if (input.kind === 'button')
        for (const hover of await hoversBehind(hovers, sights, window, input.at)) this.writeHover(hover);
      if (!continues || !this.typingIn === typing) this.writeScene(sights, timeMs);
      if (input.kind === 'key' && prints({ input, pasted })) this.typingIn = window;
      if (input.kind === 'key') this.keysDown.add(input.code);
      this.lastKind = input.kind;
      stamp.id = this.write({ kind: 'input', input, window, element, pasted }, timeMs);
      // It may show keys that are still waiting their turn, so it must not be written before them.
      const after = stamp.id - 1;
      if (aftermath)
        this.inTurn(() => void this.write({ kind: 'focus', after, ...aftermath }, performance.now()));
      if (input.kind === 'key') this.sampleFocus();
    });
  }

  /** After any input but Tab, what the window draws next may be its answer, and no echo of the keys. */
  private async endTyping(sights: Sight[], byTab = false): Promise<FocusSample | undefined> {
    const window = this.typingIn;
    if (!window) return undefined;
    this.typingIn = undefined;
    const sample = await this.focus.sampleWithFields(window).catch(() => ({}));
    if (byTab) await this.lookout.look().catch(() => {});
    const frames = (byTab ? [sights, this.lookout.latest] : [sights]).map(
      (seen) => sightOf(seen, window)?.pixels,
    );
    this.holdBack.close({ frames, focus: sample });
    return sample;
  }

  /** One sample is under way at a time, and another follows if input came meanwhile. */
  private sampleFocus(): void {
    const [window, after] = [this.lastWindow, this.lastAction];
    if (this.sampling || !window) return;
    const sampled = this.focus.sample(window).catch(() => ({}));
    this.sampling = sampled.then((sample) =>
      this.inTurn(() => {
        this.sampling = undefined;
        this.write({ kind: 'focus', after: after?.id ?? 0, ...sample }, performance.now());
        if (this.lastAction !== after) this.sampleFocus();
      }),
    );
  }

  private writeHover({ at, window, before, popup, timeMs }: Hover): void {
    this.writeScene(before, timeMs);
    const element = innermostAt(sightOf(before, window)?.elements, at);
    const id = this.write({ kind: 'input', input: { kind: 'move', at }, window, element }, timeMs);
    if (popup !== undefined) this.openers.set(popup, { id });
  }

  private writeEdge(input: InputEvent, timeMs: number): void {
    if (this.lastWindow || input.kind === 'key') this.write({ kind: 'input', input }, timeMs);
  }

  private writeScene(sights: Sight[], timeMs: number): void {
    const own = sights.filter(({ window }) => this.applications.has(window.application));
    const kept = own.map(({ window, pixels, elements }): Sight => {
      const opener = this.openers.get(window.id);
      return opener || this.touched.has(window.id)
        ? { window, pixels, elements, appearedAfter: opener?.id }
        : { window };
    });
    this.write({ kind: 'scene', sights: kept }, timeMs);
  }

  private async touch(window: WindowInfo, timeMs: number): Promise<void> {
    const { id, application } = window;
    this.touched.add(id);
    if (this.applications.has(application)) return;
    this.applications.add(application);
    const launch = await this.desktop.launchCommandOf(window);
    if (launch) this.write({ kind: 'application', application, launch }, timeMs);
  }

  private glanced(before: Sight[], now: Sight[]): void {
    for (const { window } of now)
      if (this.lastAction && !sightOf(before, window)) this.openers.set(window.id, this.lastAction);
    if (!this.press) this.hovers.glanced(before, now);
  }

  private isRecorded(window: WindowInfo | undefined): boolean {
    return (
      window !== undefined &&
      window.kind !== 'shell' &&
      (this.only === undefined || window.application === this.only)
    );
  }

  private matters(window: WindowInfo): boolean {
    const pointedAt = this.pointer !== undefined && contains(window.frame, this.pointer);
    const inTask =
      this.touched.has(window.id) ||
      (this.applications.has(window.application) && (window.kind !== 'main' || this.openers.has(window.id)));
    return this.isRecorded(window) && (inTask || window.focused || pointedAt || window.kind === 'popup');
  }

  private write(draft: Unstamped<Draft>, timeMs: number): number {
    this.holdBack.add({ ...draft, id: ++this.lastId, timeMs: Math.round(timeMs - this.beganMs) });
    return this.lastId;
  }

  private inTurn(work: () => void | Promise<void>): void {
    this.queue = this.queue.then(work);
    // The failure is reported by `finish`.
    this.queue.catch(() => {});
  }
}

/** An input's place in the trace, which is known only once those before it are written. */
type Stamp = { id?: number };
