import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Effect } from '../../artifacts-schema/step.ts';
import { matches } from '../../artifacts-schema/template.ts';
import { changedAreas } from '../perception/changes.ts';
import type { Pixels } from '../perception/pixels.ts';
import { speakingRoles, wordsInPixels, wordsOfControls } from '../perception/window-words.ts';
import { spelled } from './locate.ts';
import { describeWindow, windowFor } from './run-windows.ts';
import type { Watch } from './session.ts';
import { Unmet } from './waiting.ts';

/** A wait looks many times at a window that does not change, and OCR is slow. */
let lastRead: { frame: Pixels; words: Promise<string> } | undefined;

async function wordsOf({ desktop }: Watch, window: WindowInfo): Promise<string> {
  const told = wordsOfControls(await desktop.accessibility.elements(window, { roles: speakingRoles }));
  if (told !== '') return told;
  const frame = await desktop.capture(window.bounds);
  if (!lastRead || changedAreas(lastRead.frame, frame).length > 0)
    lastRead = { frame, words: wordsInPixels(frame) };
  return lastRead.words;
}

export async function expectWords(
  watch: Watch,
  stack: WindowInfo[],
  { window: name, words }: Extract<Effect, { kind: 'words' }>,
): Promise<void> {
  const window = windowFor(watch, stack, name);
  const said = await wordsOf(watch, window);
  // The spaces let a pattern end a value at a word's edge wherever that stands.
  if ([said, ` ${said} `].some((text) => matches(words, watch.values, text))) return;
  throw new Unmet(
    `It expected ${describeWindow(window)} to say "${spelled(words, watch.values)}", and it says "${said.slice(0, 300)}".`,
  );
}
