import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Sign, Step } from '../../artifacts-schema/step.ts';
import type { WindowEvidence } from '../../artifacts-schema/target.ts';
import { identityOf } from './journal.ts';
import { expectEffect } from './effects.ts';
import * as windows from './run-windows.ts';
import type { Watch } from './session.ts';
import { Unmet, unmetBy } from './waiting.ts';

/** The screen shows something that the pack has another way for. It ends any wait. */
export class Diverted extends Error {
  readonly to: string;

  constructor(to: string) {
    super(`The screen leads to "${to}".`);
    this.to = to;
  }
}

type Offered = Sign & { mayBeOld?: boolean };
type Sighting = { sign: Sign; window: WindowInfo; digest: string };

/** Another copy of the application may be a person's. */
function isOurs(watch: Watch, stack: WindowInfo[], { owner, pid, application }: WindowInfo): boolean {
  const ours = stack.filter((window) => windows.isBound(watch, window) && window.application === application);
  return (
    ours.length === 0 ||
    ours.some((window) => (owner === undefined ? window.pid === pid : window.id === owner))
  );
}

/** A log-in that is a window of its own at launch is a dialog once there is a main window for it to stand over. */
const asEitherKind = (evidence: WindowEvidence, { kind }: WindowInfo): WindowEvidence =>
  evidence.origin === 'step' && [evidence.kind, kind].every((own) => own === 'main' || own === 'dialog')
    ? { ...evidence, kind }
    : evidence;

function placesFor(
  watch: Watch,
  stack: WindowInfo[],
  { window: name, shows, mayBeOld }: Offered,
): WindowInfo[] {
  const evidence = windows.evidenceOf(watch, name);
  const bound = windows.candidatesFor(watch, stack, name);
  if (bound.length > 0) return windows.strangerIn(watch, stack) ? [] : bound;
  return stack.filter(
    (window) =>
      !window.minimized &&
      // A step that expects a dialog takes up any with the right title.
      (!windows.isBound(watch, window) ||
        (window.kind === 'dialog' && shows.some(({ kind }) => kind === 'words'))) &&
      (mayBeOld === true || !watch.journal.openBefore.has(identityOf(window))) &&
      windows.fitsWindow(asEitherKind(evidence, window), watch.values, window) &&
      isOurs(watch, stack, window),
  );
}

async function sight(watch: Watch, stack: WindowInfo[], sign: Offered): Promise<Sighting | undefined> {
  for (const window of placesFor(watch, stack, sign)) {
    if (sign.shows.length === 0 && !windows.isBound(watch, window)) continue;
    const supposed = { ...watch, journal: watch.journal.supposing(sign.window, identityOf(window)) };
    const digests: string[] = [];
    const look = async () => {
      for (const effect of sign.shows) digests.push(await expectEffect(supposed, stack, effect));
    };
    if (!(await unmetBy(look()))) return { sign, window, digest: digests.join() };
  }
  return undefined;
}

const sightAll = async (watch: Watch, stack: WindowInfo[], signs: Offered[] = []) =>
  (await Promise.all(signs.map((sign) => sight(watch, stack, sign)))).filter((seen) => seen !== undefined);

/** Takes up the window of the one sign that shows. The topmost window comes first, and a sign that asks for nothing last. */
function settleOn(watch: Watch, stack: WindowInfo[], sightings: Sighting[]): string | undefined {
  const telling = sightings.filter(({ sign }) => sign.shows.length > 0);
  const rivals = telling.length > 0 ? telling : sightings;
  const window = stack.find((candidate) => rivals.some((seen) => seen.window === candidate));
  const [first, second] = rivals.filter((seen) => seen.window === window).map(({ sign }) => sign);
  if (!window || !first) return undefined;
  if (second) throw new Unmet(`The screen fits the ways to "${first.to}" and to "${second.to}" alike.`);
  if (watch.journal.bindings.get(first.window) !== identityOf(window))
    watch.journal.note({ kind: 'bound', window: first.window, id: identityOf(window) });
  return first.to;
}

const isStale = ({ journal }: Watch, { sign, digest }: Sighting) =>
  journal.forks.get(sign.to)?.stale === digest;

/** Throws `Diverted` if a routine's sign shows. */
export async function heedRoutines(watch: Watch, stack: WindowInfo[]): Promise<void> {
  const to = settleOn(watch, stack, await sightAll(watch, stack, watch.signs?.routines));
  if (to !== undefined) throw new Diverted(to);
}

/** The same for forks too. One that showed before the last commit may not be its result, which stops any `acting`. */
export async function heedSigns(watch: Watch, acting = true): Promise<void> {
  const { forks = [], routines = [] } = watch.signs ?? {};
  if (forks.length + routines.length === 0) return;
  const stack = await watch.desktop.windows();
  const sightings = await sightAll(watch, stack, forks);
  const fresh = sightings.filter((seen) => !isStale(watch, seen));
  const to =
    forks.find((fork) => watch.journal.forks.get(fork.to)?.seen)?.to ?? settleOn(watch, stack, fresh);
  if (to !== undefined) throw new Diverted(to);
  await heedRoutines(watch, stack);
  const [stale] = sightings;
  if (stale && acting)
    throw new Unmet(
      `What leads to "${stale.sign.to}" was showing before the last step, so that may not be its result.`,
    );
}

/** Just before a step acts. */
export async function noteStaleForks(watch: Watch, stack: WindowInfo[], step: Step): Promise<void> {
  for (const sign of step.otherwise ?? []) {
    const seen = step.commits ? await sight(watch, stack, sign) : undefined;
    watch.journal.note({ kind: 'fork', to: sign.to, stale: seen?.digest });
  }
}

/** Whether a step that has acted led one of its other ways. The journal keeps that, since a message may fade. */
export async function hasForked(watch: Watch, stack: WindowInfo[], { otherwise }: Step): Promise<boolean> {
  const fresh = (await sightAll(watch, stack, otherwise)).filter((seen) => !isStale(watch, seen));
  const to = settleOn(watch, stack, fresh);
  if (to !== undefined) watch.journal.note({ kind: 'fork', to, seen: true });
  return to !== undefined;
}

/** Otherwise a routine would be called again by what it has just dealt with. */
export async function expectSignGone(watch: Watch, stack: WindowInfo[]): Promise<void> {
  const sign = watch.signs?.leaving;
  const seen = sign?.shows.length ? await sight(watch, stack, sign) : undefined;
  if (seen && windows.isBound(watch, seen.window))
    throw new Unmet(`${windows.describeWindow(seen.window)} still shows what the routine was to deal with.`);
}
