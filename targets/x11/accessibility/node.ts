import { LRUCache } from 'lru-cache';
import type { Point, Rect } from '../../../artifacts-schema/geometry.ts';
import { propertyCall, type Bus, type Call } from '../bus.ts';
import { hasState, matchRuleOf, roleCalled, type Rule, type State } from './vocabulary.ts';

export type Reference = [application: string, path: string];

export const applicationPath = '/org/a11y/atspi/accessible/root';
const nullPath = '/org/a11y/atspi/null';
const screenCoordinates = 0;
const treeOrder = 1;
const mostChildren = 2000;
const deepestTree = 200;

/** Each node's parent when it was last asked. It says only which questions are worth sending ahead. */
const lastParents = new LRUCache<string, Reference>({ max: 5000 });

export type Answers = Map<string, Promise<unknown>>;

/** One look at the tree. It asks nothing twice, and nothing more once it is over. */
export class Look {
  isOver = false;
  readonly #bus: Bus;
  readonly #answers: Answers;

  constructor(bus: Bus, answers: Answers) {
    [this.#bus, this.#answers] = [bus, answers];
  }

  ask<Reply>(call: Call): Promise<Reply | undefined> {
    if (this.isOver) return Promise.resolve(undefined);
    const key = JSON.stringify(call);
    const answer = this.#answers.get(key) ?? this.#bus.call(call);
    this.#answers.set(key, answer);
    return answer as Promise<Reply | undefined>;
  }
}

/** An accessible object. Whatever it cannot or will not say is nothing. */
export class Node {
  readonly look: Look;
  readonly application: string;
  readonly path: string;
  /** Physical pixels to each of the toolkit's own. */
  readonly scale: number;

  constructor(look: Look, [application, path]: Reference, scale = 1) {
    this.look = look;
    this.application = application;
    this.path = path;
    this.scale = scale;
  }

  get handle(): string {
    return `${this.application} ${this.path} ${this.scale}`;
  }

  static ofHandle(look: Look, handle: string): Node {
    const [application = '', path = '', scale] = handle.split(' ');
    return new Node(look, [application, path], Number(scale));
  }

  call<Reply>(method: string, signature?: string, ...args: unknown[]): Promise<Reply | undefined> {
    return this.look.ask({
      to: this.application,
      path: this.path,
      method: `org.a11y.atspi.${method}`,
      signature,
      args,
    });
  }

  get<Value>(property: string): Promise<Value | undefined> {
    return this.look.ask(propertyCall(this.application, this.path, `org.a11y.atspi.${property}`));
  }

  related(reference: Reference | undefined): Node | undefined {
    return reference?.[0] && reference[1] !== nullPath
      ? new Node(this.look, reference, this.scale)
      : undefined;
  }

  #all = (references: Reference[]) => references.flatMap((reference) => this.related(reference) ?? []);

  role = async () => roleCalled(await this.call<number>('Accessible.GetRole'));
  name = async () => (await this.get<string>('Accessible.Name'))?.trim() ?? '';
  states = () => this.call<number[]>('Accessible.GetState');
  is = async (state: State) => hasState(await this.states(), state);
  childCount = async () => (await this.get<number>('Accessible.ChildCount')) ?? 0;

  async parent(): Promise<Node | undefined> {
    const reference = await this.get<Reference>('Accessible.Parent');
    lastParents.set(`${this.application} ${this.path}`, reference);
    return this.related(reference);
  }

  /** The ancestors that it had when last asked, nearest first. */
  #formerAncestors(depthLeft: number): Node[] {
    const parent = this.related(lastParents.get(`${this.application} ${this.path}`));
    return parent && parent.path !== applicationPath && depthLeft > 0
      ? [parent, ...parent.#formerAncestors(depthLeft - 1)]
      : [];
  }

  async offers(name: string): Promise<boolean> {
    return (
      (await this.call<string[]>('Accessible.GetInterfaces'))?.includes(`org.a11y.atspi.${name}`) ?? false
    );
  }

  /** None of a node that has too many to list: a spreadsheet claims two billion. */
  async children(): Promise<Node[]> {
    const count = await this.childCount();
    return count > 0 && count <= mostChildren
      ? this.#all((await this.call<Reference[]>('Accessible.GetChildren')) ?? [])
      : [];
  }

  #extents = () => this.call<number[]>('Component.GetExtents', 'u', screenCoordinates);

  /** Chromium measures its window in its own units and its page in pixels, so the page seems wider than the window. */
  async unscaledPage(): Promise<Node | undefined> {
    if (this.scale === 1) return undefined;
    const line = [this, ...(await this.ancestors())];
    const page = (await filterAsync(line, async (node) => (await node.role()) === 'document web')).at(-1);
    const window = line.at(-1);
    if (!page || !window) return undefined;
    const [inner, outer] = await Promise.all([page.#extents(), window.#extents()]);
    return (inner?.[2] ?? 0) > (outer?.[2] ?? Infinity) ? page : undefined;
  }

  #ownScale = async () => ((await this.unscaledPage()) ? 1 : this.scale);

  async bounds(): Promise<Rect | undefined> {
    const [extents, scale] = await Promise.all([this.#extents(), this.#ownScale()]);
    const [x = 0, y = 0, width = 0, height = 0] = extents?.map((value) => Math.round(value * scale)) ?? [];
    // GTK puts what is out of view at the least integer.
    return width > 0 && height > 0 && x > -(2 ** 30) ? { x, y, width, height } : undefined;
  }

  async childAt({ x, y }: Point): Promise<Node | undefined> {
    const scale = await this.#ownScale();
    const point = [x, y].map((value) => Math.floor(value / scale));
    const child = this.related(
      await this.call<Reference>('Component.GetAccessibleAtPoint', 'iiu', ...point, screenCoordinates),
    );
    return child?.path === this.path ? undefined : child;
  }

  /** Has the application search below this node, for `most` matches or else all. Nothing if it cannot. */
  async matches(rule: Rule, most = 0): Promise<Node[] | undefined> {
    const found = await this.call<Reference[]>(
      'Collection.GetMatches',
      '(aiia{ss}iaiiasib)uib',
      matchRuleOf(rule),
      treeOrder,
      most,
      true,
    );
    return found && this.#all(found);
  }

  /** Nearest first, ending with the window. */
  async ancestors(most = deepestTree): Promise<Node[]> {
    // Asked together, an unchanged line of parents takes one round trip and not one each.
    await Promise.all([this, ...this.#formerAncestors(most)].map((node) => node.parent()));
    const line: Node[] = [];
    for (let next = await this.parent(); next && next.path !== applicationPath; next = await next.parent())
      if (line.push(next) === most) break;
    return line;
  }
}

export async function filterAsync<T>(items: T[], keep: (item: T) => Promise<boolean>): Promise<T[]> {
  const kept = await Promise.all(items.map(keep));
  return items.filter((_, index) => kept[index]);
}
