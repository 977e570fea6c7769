import { distance, type Point } from '../../artifacts-schema/geometry.ts';
import type { Action } from '../../artifacts-schema/step.ts';
import type { View } from '../../artifacts-schema/trace.ts';
import { isContainer } from './element-target.ts';
import type { Act } from './entries.ts';
import { firstEventOf } from './gestures.ts';
import type { Doing, Workbench } from './workbench.ts';

type PointerAct = Extract<Act, { kind: 'click' | 'hover' | 'hold' | 'drag' | 'scroll' }>;

/** Drops the points of a drag that lie within a few pixels of the last one kept. */
function thinned(path: Point[]): Point[] {
  const kept: Point[] = [];
  for (const [index, point] of path.entries()) {
    if (index === path.length - 1 || distance(point, kept.at(-1) ?? { x: 0, y: 0 }) >= 6) kept.push(point);
  }
  return kept;
}

async function actionOf({ windows, targets }: Workbench, act: PointerAct): Promise<Action> {
  if (act.kind === 'hover') return { kind: 'hover' };
  const modifiers = act.modifiers.length > 0 ? act.modifiers : undefined;
  if (act.kind === 'scroll') return { kind: 'scroll', notches: act.notches, modifiers };
  const { button, spot } = act;
  if (act.kind === 'click') return { kind: 'click', button, count: act.count, modifiers };
  if (act.kind === 'hold')
    return { kind: 'hold', button, durationMs: Math.min(act.durationMs, 600_000), modifiers };

  const { release, path } = act;
  const onAnother =
    release.element && release.element.handle !== spot.element?.handle && !isContainer(release.element);
  if (release.window.id === spot.window.id && !onAnother)
    return { kind: 'drag', button, path: thinned(path), modifiers };
  const view = windows.viewAt(firstEventOf(act), release.window);
  const onto = { window: windows.nameOf(view), target: await targets.ofPointer(release, view) };
  return { kind: 'drag', button, path: path.slice(-1), onto, modifiers };
}

export async function pointing(workbench: Workbench, act: PointerAct, view: View): Promise<Doing> {
  return {
    target: await workbench.targets.ofPointer(act.spot, view, act.kind === 'scroll'),
    action: await actionOf(workbench, act),
  };
}
