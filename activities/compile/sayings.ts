import { distance } from 'fastest-levenshtein';
import type { Effect } from '../../artifacts-schema/step.ts';
import { anyText } from '../../artifacts-schema/template.ts';
import type { View } from '../../artifacts-schema/trace.ts';
import { wordsInPixels, wordsOfControls } from '../../targets/perception/window-words.ts';
import { echoPattern } from './patterns.ts';
import type { LooseStep } from './steps.ts';
import type { Workbench } from './workbench.ts';

const longestMessageWords = 60;

export const within = (pattern: string): string => `${anyText} ${pattern} ${anyText}`;

/** A value that OCR misread would not be left free, and would tie a dialog to the demonstrated record. */
export function withValueMended(said: string, value: string): string {
  if (value.length < 6 || said.includes(value)) return said;
  const [words, count] = [said.split(' '), value.split(' ').length];
  const at = words.findIndex(
    (_, index) => distance(words.slice(index, index + count).join(' '), value) <= value.length / 4,
  );
  return at < 0 ? said : words.toSpliced(at, count, value).join(' ');
}

export async function wordsIn({ demonstration, windows }: Workbench, view: View): Promise<string> {
  const told = wordsOfControls(await demonstration.elements(view));
  const frame = told === '' ? await demonstration.frame(view) : undefined;
  return frame ? windows.typed.reduce(withValueMended, await wordsInPixels(frame)) : told;
}

/** What an application says, with the values, numbers and quoted names that differ from run to run left free. */
export const sayingOf = ({ windows }: Workbench, said: string): string =>
  echoPattern(said, windows.typed)
    .replaceAll(/[“„«"][^“”„«»"]*[”“»"]\S*|(?<!\S)[‘'][^‘’']+[’']\S*/g, () => anyText)
    .replaceAll(/\$\{\*\}(?: \$\{\*\})+/g, () => anyText);

/** A question, or else the first sentence. Names within it are looked up, and what is counted may be one or many. */
function gistOfMessage(saying: string): string | undefined {
  const sentences = saying.match(/\p{Lu}[^.?!]*[.?!](?= |$)/gu) ?? [];
  const sentence = sentences.find((words) => words.endsWith('?')) ?? sentences[0];
  const gist = sentence
    ?.replaceAll(/(?<= )\p{Lu}[\p{L}\p{N}'-]*|(?<=\$\{#\} )\p{L}+/gu, () => anyText)
    .replaceAll(/\$\{\*\}(?:\W{1,2}\$\{\*\})+/g, () => anyText);
  // It may begin with a heading, or with a name.
  const fixed = gist?.replace(/^\p{L}+ (?=\$\{\*\})/u, '');
  return fixed && /\p{L}{2,} \p{L}{2,}/u.test(fixed) ? anyText + fixed + anyText : undefined;
}

/** An application gives many of its questions one title and the same buttons, so a step that answers one needs its words. */
export async function withMessagesNeeded(bench: Workbench, steps: LooseStep[]): Promise<LooseStep[]> {
  const needing = async (step: LooseStep): Promise<LooseStep> => {
    const { window } = step;
    const inside = steps.filter((other) => other.window === window);
    const view = bench.windows.viewsOf(window).find(({ frame }) => frame === step.source.before);
    const isMessage = view?.window.kind === 'dialog' && inside.length === 1 && step.action.kind !== 'type';
    const said = view && isMessage ? await wordsIn(bench, view) : '';
    const words =
      said.split(' ').length > longestMessageWords ? undefined : gistOfMessage(sayingOf(bench, said));
    return words === undefined
      ? step
      : { ...step, needs: [{ kind: 'words', window, words }, ...(step.needs ?? [])] };
  };
  return Promise.all(steps.map(needing));
}

export const messageNeededBy = ({ needs = [] }: { needs?: Effect[] }): string | undefined =>
  needs.find((need) => need.kind === 'words')?.words;
