import type { Pack } from '../../artifacts-schema/pack.ts';
import { partsOf, type Values } from '../../artifacts-schema/template.ts';
import { bindValues } from '../compile/binding.ts';

const escaped = (text: string) => text.replaceAll(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replaceAll(/\s+/g, '\\s+');
const bare = (text: string) =>
  text
    .normalize()
    .trim()
    .replace(/[.。!！]$/, '');
const quoted = '"[^"]*"|“[^”]*”|「[^」]*」';
const letter = '[^\\s,;，。；、"“”「」]';

/** Without quotes a value is no longer than the demonstrated one, so that a further clause is never taken for part of it. */
function shapeOf(example: string, lazy: string): string {
  if (/\p{sc=Han}/u.test(example)) return `${letter}{1,${example.length + 1}}${lazy}`;
  const word = `(?:(?!\\p{sc=Han})${letter}){1,200}${lazy}`;
  return `${word}(?: ${word}){0,${example.trim().split(/\s+/).length - 1}}${lazy}`;
}

function read(
  template: string,
  examples: Values,
  sentence: string,
  lazy: string,
): [string, string][] | undefined {
  const parts = partsOf(bare(template));
  const texts = parts.map((part) => ('text' in part ? part.text : ''));
  const pattern = parts.map((part, index) => {
    if ('text' in part) return escaped(part.text);
    const around = `${texts[index - 1]?.at(-1)}${texts[index + 1]?.at(0)}`;
    if (new RegExp(`^(?:${quoted})$`, 'u').test(around)) return `([^${around}]+)`;
    return `(${quoted}|${shapeOf(examples[part.name] ?? '', lazy)})`;
  });
  const found = new RegExp(`^${pattern.join('')}$`, 'iu').exec(bare(sentence));
  const names = parts.flatMap((part) => ('name' in part ? part.name : []));
  return found
    ?.slice(1)
    .map((value, index) => [names[index] ?? '', value.replace(/^["“「](.*)["”」]$/su, '$1')]);
}

const examplesOf = ({ parameters }: Pack): Values =>
  Object.fromEntries(
    Object.entries(parameters).map(([name, { example, default: usual }]) => [name, example ?? usual ?? '']),
  );

/** As templates: the person's own, and then a model's. */
export const instructionsOf = (pack: Pack): string[] =>
  [
    pack.instruction && bindValues(pack.instruction, examplesOf(pack), () => undefined),
    pack.interpretation?.instruction,
  ].filter((template) => template !== undefined);

/** The values in a sentence that is worded as the pack's own instruction is, if it can be read in just one way. */
export function valuesIfSameWording(pack: Pack, sentence: string): Values | undefined {
  const examples = examplesOf(pack);
  for (const template of instructionsOf(pack)) {
    const [longest, shortest] = ['', '?'].map((lazy) => read(template, examples, sentence, lazy));
    const values = Object.fromEntries(longest ?? []);
    if (
      longest &&
      shortest?.every(([name, value]) => values[name] === value) &&
      longest.every(([name, value]) => values[name] === value)
    )
      return values;
  }
  return undefined;
}
