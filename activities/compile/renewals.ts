import { offsetBy } from '../../artifacts-schema/geometry.ts';
import { namesUsedBy } from '../../artifacts-schema/pack-soundness.ts';
import { valueIn } from '../../artifacts-schema/read-value.ts';
import type { Target } from '../../artifacts-schema/target.ts';
import type { View } from '../../artifacts-schema/trace.ts';
import { matching } from '../../targets/perception/element-evidence.ts';
import { findPicture } from '../../targets/perception/find-picture.ts';
import { decodePng } from '../../targets/perception/pixels.ts';
import { textAt } from '../../targets/perception/read-text.ts';
import { viewOf } from './demonstration.ts';
import type { LooseStep } from './steps.ts';
import type { Workbench } from './workbench.ts';

type Bench = Pick<Workbench, 'demonstration' | 'parameters'>;
type Earlier = Omit<LooseStep, 'source'> & Partial<Pick<LooseStep, 'source'>>;

/** What a read would find in a view: blank if its control is not there, and nothing if the view cannot say. */
export async function textShownBy(
  { demonstration, parameters }: Bench,
  { element, picture }: Target,
  view: View | undefined,
): Promise<string | undefined> {
  if (element) {
    const tree = await demonstration.elements(view);
    if (tree.length === 0 || namesUsedBy(element).some((name) => !(name in parameters.values)))
      return undefined;
    const [control, another] = matching(element, parameters.values, tree, tree);
    return control && !another ? (control.value || control.name).trim() : '';
  }
  const frame = await demonstration.frame(view);
  if (!frame || !picture) return undefined;
  const pixels = await decodePng(await demonstration.store.get(picture.image));
  const [place, another] = await findPicture(frame, pixels);
  return (place && !another && (await textAt(frame, offsetBy(picture.point, place)))?.text.trim()) || '';
}

/** The last step that the text changed at, and what it was before. */
async function lastChange(bench: Bench, earlier: Earlier[], target: Target, view: View, text: string) {
  for (const [index, step] of [...earlier.entries()].toReversed()) {
    const scene = step.source && bench.demonstration.sceneBefore(Math.min(...step.source.events));
    const was = await textShownBy(bench, target, viewOf(scene, view.window));
    if (was === undefined || was === text || step.action.kind === 'read') continue;
    // A slow answer to typing arrives during the Tab that follows.
    const typing = step.action.kind === 'key' && !step.commits ? earlier[index - 1] : undefined;
    return { step: typing?.action.kind === 'type' ? typing : step, was };
  }
  return undefined;
}

const isCode = (value: string) =>
  /^[\p{L}\d/-]*\d[\p{L}\d-]*$/u.test(value) && !/^\d+([/-]\d+){2}$/.test(value);

/**
 * Marks the step that replaces what `read` takes from `view`. A number or code that a commit brings up is that
 * record's own, so a run must see it change. An amount, a count or a value that was `typed` may be the same twice.
 */
export async function markRenewal(
  bench: Bench,
  earlier: Earlier[],
  { action, window, target }: Earlier,
  view: View,
  typed: string[],
): Promise<void> {
  if (action.kind !== 'read' || !target) return;
  const text = (await textShownBy(bench, target, view)) ?? '';
  const value = bench.parameters.declared[action.into] ?? valueIn(text, action);
  const change = await lastChange(bench, earlier, target, view, text);
  const sinceCommit = earlier.slice(earlier.findLastIndex(({ commits }) => commits) + 1);
  const followsTyping = change?.step.action.kind === 'type' && sinceCommit.includes(change.step);
  const isOwn = isCode(value) && !typed.includes(value) && !followsTyping;
  const commit = isOwn ? earlier.findLast((step) => step.commits && step.window === window) : undefined;
  // A try before the recording may have left the very answer on the screen.
  const asking = sinceCommit.findLast((step) => namesUsedBy([step.action, step.target]).length > 0);
  const cause = commit ?? change?.step ?? asking;
  if (!cause) return;
  cause.renews = [...(cause.renews ?? []), { into: action.into, window, target }];
  if (!commit) [action.mayRepeat, action.idle] = [true, valueIn(change?.was ?? '', action) || undefined];
}
