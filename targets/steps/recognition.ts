import { offsetBy, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { RequestOf } from '../../artifacts-schema/operations/operation.ts';
import type { Recognition, stepOperations } from '../../artifacts-schema/operations/steps.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Effect, Step } from '../../artifacts-schema/step.ts';
import { fill } from '../../artifacts-schema/template.ts';
import { isBlank } from '../perception/field-box.ts';
import { showsText } from '../perception/shows-text.ts';
import { expectEffects } from './await-effects.ts';
import { expectEffect } from './effects.ts';
import { findByPicture } from './find-by-sight.ts';
import { findElements } from './locate.ts';
import { adoptIfOpen, candidatesFor, evidenceOf } from './run-windows.ts';
import type { Watch } from './session.ts';
import { holds, type TypeAction } from './typing.ts';
import { unmetBy } from './waiting.ts';

type Request = Omit<RequestOf<typeof stepOperations.recognise>, 'context'>;
type Content = 'typed' | 'blank' | 'other' | 'unseen';

const typesInPlace = ({ action }: Step) => action.kind === 'type' && action.mode !== 'fill';
const dialogsOpenedBy = (watch: Watch, { effects }: Step) =>
  effects.flatMap(({ kind, window }) =>
    kind === 'opened' && evidenceOf(watch, window).kind !== 'popup' ? window : [],
  );

async function contentInPixels(
  watch: Watch,
  window: WindowInfo,
  { target }: Step,
  action: TypeAction,
): Promise<Content> {
  const [spot, another] = target?.picture ? await findByPicture(watch, window, target.picture) : [];
  if (!spot || another || !action.box) return 'unseen';
  const box = relativeTo(offsetBy(action.box, spot.point), window.bounds);
  const frame = await watch.desktop.capture(window.bounds);
  if (isBlank(frame, box)) return 'blank';
  const shown =
    action.readBack === 'masked' ? 'unsure' : await showsText(frame, box, fill(action.text, watch.values));
  return ({ yes: 'typed', no: 'other', unsure: 'unseen' } as const)[shown];
}

/** What is in the field that a step types into. */
async function contentOf(watch: Watch, stack: WindowInfo[], step: Step): Promise<Content> {
  const { action, target } = step;
  const [window] = candidatesFor(watch, stack, step.window);
  const text = action.kind === 'type' ? fill(action.text, watch.values) : '';
  if (action.kind !== 'type' || !window || text.trim() === '') return 'unseen';
  if (!target?.element) return contentInPixels(watch, window, step, action);
  const [field, another] = await findElements(watch, window, target.element);
  if (!field?.states.includes('editable') || another || /cell/.test(field.role)) return 'unseen';
  if (!field.value) return action.readBack === 'masked' ? 'unseen' : 'blank';
  return holds(action, text, field.value, action.mode === 'insert' ? undefined : { head: 0, tail: 0 })
    ? 'typed'
    : 'other';
}

/** Moving the focus or opening a menu leaves no trace, and is not needed once what it led to is there. */
function leavesNoTrace(watch: Watch, { action, effects, commits }: Step): boolean {
  const fleeting = (effect: Effect) =>
    evidenceOf(watch, effect.window).kind === 'popup' ||
    (effect.kind === 'element' && effect.states?.focused === true);
  const moves =
    action.kind === 'key'
      ? action.key === 'Tab' || effects.length > 0
      : action.kind === 'click' || action.kind === 'hover';
  return !commits && moves && effects.every(fleeting);
}

async function showsDone(watch: Watch, stack: WindowInfo[], step: Step): Promise<boolean> {
  if (step.action.kind === 'type') return (await contentOf(watch, stack, step)) === 'typed';
  if (step.effects.length === 0) return false;
  for (const name of dialogsOpenedBy(watch, step)) adoptIfOpen(watch, stack, name);
  for (const effect of step.effects) if (await unmetBy(expectEffect(watch, stack, effect))) return false;
  return true;
}

/** A dialog that has closed proves nothing, since Cancel closes it too. */
async function cameToShow(watch: Watch, stack: WindowInfo[], commit: Step | undefined): Promise<boolean> {
  const baseline = watch.journal.commitAtPause;
  if (!baseline || !commit?.commits || commit.effects.every(({ kind }) => kind === 'closed')) return false;
  const effects = commit.effects.filter(({ kind }) => kind !== 'closed');
  const shown = baseline.shown.filter((_, index) => commit.effects[index]?.kind !== 'closed');
  return !(await unmetBy(
    expectEffects(watch, stack, { ...commit, effects }, { baseline: { ...baseline, shown } }),
  ));
}

/** Only what cannot simply be done again is skipped: text added to a document, a dialog opened, a commit. */
async function doneAhead(watch: Watch, stack: WindowInfo[], ahead: Step[]): Promise<Recognition | undefined> {
  const committed = await cameToShow(watch, stack, ahead.at(-1));
  let through: Step | undefined;
  for (const step of ahead) {
    if (leavesNoTrace(watch, step)) continue;
    if (!(step.commits ? committed : await showsDone(watch, stack, step))) break;
    if (step.commits || typesInPlace(step) || dialogsOpenedBy(watch, step).length > 0) through = step;
  }
  if (committed && !through?.commits) return { kind: 'committed' };
  return through && { kind: 'ahead', step: through.id };
}

/** The first of the steps that it takes to do `step` again, since a menu or a field has to be entered first. */
function leadInTo(watch: Watch, behind: Step[], step: Step): Step {
  const before = behind.slice(0, behind.indexOf(step));
  const blind = !step.target?.element && (step.action.kind === 'type' || step.action.kind === 'key');
  const caret = before.findLast(
    (other) => other.window === step.window && other.action.kind === 'click' && leavesNoTrace(watch, other),
  );
  if (blind && step.action.kind === 'type') return caret ?? step;
  const previous = before.at(-1);
  return previous && evidenceOf(watch, step.window).kind === 'popup'
    ? leadInTo(watch, behind, previous)
    : step;
}

async function undoneBehind(
  watch: Watch,
  stack: WindowInfo[],
  { behind, ahead: [next], byPerson }: Request,
): Promise<Recognition | undefined> {
  const isOpen = (name: string) => candidatesFor(watch, stack, name).length > 0;
  const from = (step: Step, cause: 'closed' | 'changed' | 'focus') =>
    ({
      kind: 'behind',
      step: leadInTo(watch, [...behind, ...(next ? [next] : [])], step).id,
      cause,
    }) as const;
  if (next && evidenceOf(watch, next.window).origin === 'start' && !isOpen(next.window))
    return { kind: 'lost' };
  const opener =
    next &&
    !isOpen(next.window) &&
    behind.findLast((step) => dialogsOpenedBy(watch, step).includes(next.window));
  if (opener) return from(opener, 'closed');

  const contents = await Promise.all(behind.map((step) => contentOf(watch, stack, step)));
  const seen = contents.filter((content) => content !== 'unseen');
  if (seen.length > 0 && seen.every((content) => content === 'blank')) return { kind: 'lost' };
  const spoilt = behind.find(
    (step, index) => !typesInPlace(step) && ['blank', 'other'].includes(contents[index] ?? ''),
  );
  if (spoilt) return from(spoilt, 'changed');
  // With no accessibility, nothing says where a person left the focus.
  const lastTyped = behind.findLast(
    ({ action, window }) => action.kind === 'type' && action.box && window === next?.window,
  );
  const needsFocus =
    byPerson && next && !next.target?.element && (next.action.kind === 'type' || next.action.kind === 'key');
  const again = needsFocus && from(lastTyped ?? next, 'focus');
  return again && again.step !== next.id && !behind.some(typesInPlace) ? again : undefined;
}

/** Where the run's work stands. */
export async function recognise(watch: Watch, request: Request): Promise<Recognition> {
  const stack = await watch.desktop.windows();
  const ahead = request.byPerson ? await doneAhead(watch, stack, request.ahead) : undefined;
  return ahead ?? (await undoneBehind(watch, stack, request)) ?? { kind: 'same' };
}
