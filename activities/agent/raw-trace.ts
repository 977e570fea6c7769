import { relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Trace, TraceEvent } from '../../artifacts-schema/trace.ts';
import { chordOf, isSilent } from '../../targets/perception/typed-text.ts';
import { viewOf } from '../models/computer/view.ts';
import type { Part } from '../models/provider.ts';
import type { Store } from '../store/store.ts';

const mostPictures = 8;
const mostLines = 400;

const typedBy = (event: TraceEvent) =>
  event.kind === 'input' && event.input.kind === 'key' && event.input.down ? event.input.text : undefined;

function lineOf(event: TraceEvent): string | undefined {
  if (event.kind === 'secret') return 'Type a secret';
  if (event.kind !== 'input') return undefined;
  const { input, window, element, pasted } = event;
  if (input.kind === 'key')
    return input.down && !isSilent(input)
      ? `Press ${chordOf(input)}${pasted ? `, pasting ${JSON.stringify(pasted)}` : ''}`
      : undefined;
  const { x, y } = window ? relativeTo(input.at, window.bounds) : input.at;
  const where = `(${x}, ${y})${window ? ` in ${JSON.stringify(window.title)}` : ''}`;
  if (input.kind === 'move') return `Move to ${where}`;
  if (input.kind === 'wheel')
    return `Scroll ${input.notches.y} down and ${input.notches.x} right at ${where}`;
  if (!input.down) return undefined;
  const name = element && (element.name || element.label);
  const control = element ? `, on the ${element.role}${name ? ` ${JSON.stringify(name)}` : ''}` : '';
  return `Press the ${[...input.modifiers, input.button].join('+')} button at ${where}${control}`;
}

/** The first, the last, and others at even spaces between. */
function spread<T>(items: T[], count: number): Set<T | undefined> {
  const last = items.length - 1;
  return new Set(
    Array.from({ length: count }, (_, index) => items[Math.round((index * last) / (count - 1))]),
  );
}

/** A recording as it was made, with nothing inferred from it. */
export async function presentTrace(store: Store, { events, instruction }: Trace): Promise<Part[]> {
  const scenes = events.filter((event) => event.kind === 'scene' && event.views[0]?.frame);
  const pictured = spread(scenes, mostPictures);
  const task = instruction === undefined ? '' : `Their task: ${JSON.stringify(instruction)}\n`;
  const parts: Part[] = [
    { text: `## A person's recording\n${task}Points are from a window's top left corner.` },
  ];
  let typed = '';
  const say = (text?: string) => {
    if (typed) parts.push({ text: `Type ${JSON.stringify(typed)}` });
    if (text) parts.push({ text });
    typed = '';
  };
  for (const event of events) {
    if (parts.length >= mostLines) return [...parts, { text: 'The rest is left out.' }];
    const [text, line] = [typedBy(event), lineOf(event)];
    const view = event.kind === 'scene' && pictured.has(event) ? event.views[0] : undefined;
    if (text !== undefined) typed += text;
    else if (line) say(line);
    else if (view?.frame) {
      say(`${JSON.stringify(view.window.title)} then showed:`);
      parts.push({ image: (await viewOf(await store.get(view.frame), 'pixels')).image });
    }
  }
  say();
  return parts;
}
