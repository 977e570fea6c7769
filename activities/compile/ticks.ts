import { UsageError } from '../../artifacts-schema/errors.ts';
import { relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Action } from '../../artifacts-schema/step.ts';
import type { Target } from '../../artifacts-schema/target.ts';
import { reference } from '../../artifacts-schema/template.ts';
import { changedAreas } from '../../targets/perception/changes.ts';
import { textAt } from '../../targets/perception/read-text.ts';
import { type Scene, viewOf } from './demonstration.ts';
import type { Act } from './entries.ts';
import { firstEventOf } from './gestures.ts';
import type { Workbench } from './workbench.ts';

/** A click on a check box that a declared true or false stands for. */
export async function ticking(
  { demonstration, parameters, targets, windows }: Workbench,
  act: Act,
  after: Scene | undefined,
): Promise<{ action: Action; target: Target } | undefined> {
  if (act.kind !== 'click' || act.count > 1 || parameters.unboundTruths().length === 0) return undefined;
  const { element, at, window } = act.spot;
  const before = windows.viewAt(firstEventOf(act), window);
  if (element) {
    const name = /check|toggle button/.test(element.role)
      ? parameters.truthFor(element.label ?? element.name, true)
      : undefined;
    return name === undefined
      ? undefined
      : { action: { kind: 'tick', on: reference(name) }, target: await targets.ofPointer(act.spot, before) };
  }
  const point = relativeTo(at, window.bounds);
  const [frame, answered] = [await demonstration.frame(before), viewOf(after, window)];
  const caption =
    frame && ((await textAt(frame, point)) ?? (await textAt(frame, { x: point.x + 30, y: point.y })));
  const name = caption && answered && parameters.truthFor(caption.text, false);
  if (!name || !frame) return undefined;
  const pictures = await Promise.all([before, answered].map((view) => targets.picture(view, point, 'alone')));
  const [picture, ticked] = /^(true|yes|on)$/i.test(parameters.all[name]?.example ?? '')
    ? pictures
    : pictures.toReversed();
  if (!picture || !ticked || picture.image === ticked.image) {
    throw new UsageError(
      `The check box for ${name} looks the same set and clear. Record again, and pause after clicking it.`,
    );
  }
  const changes = changedAreas(frame, (await demonstration.frame(answered)) ?? frame);
  for (const area of changes) targets.addVolatile(window, area);
  return { action: { kind: 'tick', on: reference(name), ticked }, target: { picture } };
}
