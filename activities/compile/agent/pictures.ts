import sharp from 'sharp';
import type { Hash } from '../../../artifacts-schema/artifact.ts';
import { grow, intersection, type Point, relativeTo, union } from '../../../artifacts-schema/geometry.ts';
import type { Step } from '../../../artifacts-schema/step.ts';
import type { Trace } from '../../../artifacts-schema/trace.ts';
import { changedAreas } from '../../../targets/perception/changes.ts';
import { decodePng } from '../../../targets/perception/pixels.ts';
import { viewOf } from '../../models/computer/view.ts';
import type { Part } from '../../models/provider.ts';
import type { Store } from '../../store/store.ts';

// Thumbnails of every frame would be cheaper, but nothing could be read in them.
const mostPictures = 24;
const surroundings = 80;

type Shot = { step: Step; worth: number; caption: string; frame: Hash; ring?: Point; since?: Hash };

function pointOf({ source }: Step, { events }: Trace): Point | undefined {
  const event = events.find(({ id }) => id === source?.events[0]);
  if (event?.kind !== 'input' || !('at' in event.input) || !event.window) return undefined;
  return relativeTo(event.input.at, event.window.bounds);
}

/** A choice among rows or pictures is where judgement hides, so those come before the rest. */
function* shotsOf(steps: Step[], trace: Trace): Generator<Shot> {
  const met = new Set<string>();
  for (const [index, step] of steps.entries()) {
    const { before, after } = step.source ?? {};
    const ring = pointOf(step, trace);
    const chooses = ring !== undefined && !/button|menu/.test(step.target?.element?.role ?? '');
    const worth = Number(step.commits) + Number(chooses) * 2 + Number(!met.has(step.window)) * 2;
    const whole = before !== undefined && (worth > 0 || ring !== undefined);
    const caption = `Its window just before${ring ? ', with a red ring drawn round the pointer' : ''}:`;
    if (whole) yield { step, worth, caption, frame: before, ring };
    met.add(step.window);
    const leaves = step.effects.some(({ kind }) => kind === 'opened' || kind === 'closed');
    if (after && after !== before && !leaves && index < steps.length - 1)
      yield {
        step,
        worth: worth - 1,
        caption: 'The part of its window that it changed:',
        frame: after,
        since: before,
      };
  }
}

/** The last step's own window has often closed by then. */
function lastShots(step: Step | undefined, { events }: Trace): Shot[] {
  const views = events.findLast((event) => event.kind === 'scene')?.views ?? [];
  return views.slice(0, 2).flatMap(({ window, frame }) => {
    const caption = `At the end, the window ${JSON.stringify(window.title)}:`;
    return step && frame ? [{ step, worth: Number.MAX_SAFE_INTEGER, caption, frame }] : [];
  });
}

async function changedPart(before: Buffer, after: Buffer): Promise<Buffer> {
  const [old, now] = await Promise.all([decodePng(before), decodePng(after)]);
  if (old.width !== now.width || old.height !== now.height) return after;
  const [first, ...others] = changedAreas(old, now);
  const whole = { x: 0, y: 0, width: now.width, height: now.height };
  const area = first && intersection(grow(others.reduce(union, first), surroundings), whole);
  if (!area) return after;
  return sharp(after)
    .extract({ left: area.x, top: area.y, width: area.width, height: area.height })
    .png()
    .toBuffer();
}

async function ringed(png: Buffer, { x, y }: Point): Promise<Buffer> {
  const { width, height } = await sharp(png).metadata();
  const ring = `<circle cx="${x}" cy="${y}" r="24" fill="none" stroke="red" stroke-opacity="0.6" stroke-width="3"/>`;
  const input = Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${ring}</svg>`,
  );
  return sharp(png).composite([{ input }]).png().toBuffer();
}

async function develop(store: Store, { frame, ring, since }: Shot): Promise<Uint8Array> {
  let png = await store.get(frame);
  if (ring) png = await ringed(png, ring);
  if (since) png = await changedPart(await store.get(since), png);
  return (await viewOf(png, 'pixels')).image;
}

/** The pictures that say most, each with its caption, by the id of their step. */
export async function picturesOf(
  store: Store,
  steps: Step[],
  trace: Trace,
  most = mostPictures,
): Promise<Map<string, Part[]>> {
  const shots = [...shotsOf(steps, trace), ...lastShots(steps.at(-1), trace)];
  const chosen = new Set(shots.toSorted((a, b) => b.worth - a.worth).slice(0, most));
  const pictures = new Map(steps.map(({ id }): [string, Part[]] => [id, []]));
  for (const shot of shots.filter((candidate) => chosen.has(candidate)))
    pictures.get(shot.step.id)?.push({ text: shot.caption }, { image: await develop(store, shot) });
  return pictures;
}
