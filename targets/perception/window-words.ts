import type { Rect } from '../../artifacts-schema/geometry.ts';
import type { Element } from '../../artifacts-schema/screen.ts';
import { boundsOf, type Pixels } from './pixels.ts';
import { readText } from './read-text.ts';

export const speakingRoles = ['label', 'static', 'heading', 'push button'];

// A caret or a border can pass for a bar.
export const asOneLine = (text: string): string => text.replaceAll(/[\s|]+/g, ' ').trim();

/** What a window's controls say, in the tree's order. Some toolkits repeat a button's name in a label inside it. */
export const wordsOfControls = (tree: Element[]): string =>
  asOneLine(
    [...new Set(tree.filter(({ role }) => speakingRoles.includes(role)).map(({ name }) => name))].join(' '),
  );

export const wordsInPixels = async (frame: Pixels, area: Rect = boundsOf(frame)): Promise<string> =>
  asOneLine(await readText(frame, area));

/** Not a number if the text has none. */
export const firstNumberIn = (text: string): number => Number(/\d+(\.\d+)?/.exec(text)?.[0]);
