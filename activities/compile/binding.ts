import { literal, reference, type Values } from '../../artifacts-schema/template.ts';

/** A place where a demonstrated value may or may not be meant, and the parameters that it could be. */
export type Doubt = { text: string; value: string; parameters: string[] };

/** Settles a doubt with one of its parameters, or with nothing to keep the text as it is. */
export type Settle = (doubt: Doubt) => string | undefined;

// Scripts that are written without spaces have no word edges to respect.
const wordCharacter = /^(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]$/u;
const isWordCharacter = (character: string | undefined) => wordCharacter.test(character ?? '');

/** How a value stands towards the text on one side of it. `outward` is that text, nearest character first. */
function edgeOf(value: string, own: string | undefined, outward: string[]): 'free' | 'joined' | 'inside' {
  const [next = '', beyond] = outward;
  if (!isWordCharacter(own)) return 'free';
  if (isWordCharacter(next)) return 'inside';
  if (!isWordCharacter(beyond)) return 'free';
  // The 1 of "1.50" or "INV-1" may be chance, as may the Anne of "Anne-Marie". The stem of a file name is not.
  const slight = /^(\d{1,3}|.{1,2})$/u.test(value);
  const inNumber = /\d/.test(own ?? '') && /^[.,]\d$/.test(next + beyond);
  const inName = /^\p{L}[-'’]\p{L}$/u.test(`${own}${next}${beyond}`);
  return inNumber || inName || (slight && /[-_.,:/]/.test(next)) ? 'joined' : 'free';
}

/** Turns text into a template in which each demonstrated value that stands as a whole value or word is its parameter. */
export function bindValues(text: string, values: Values, settle: Settle): string {
  const byValue = Map.groupBy(Object.keys(values), (name) => values[name] ?? '');
  const longestFirst = [...byValue]
    .filter(([value]) => value !== '')
    .toSorted(([a], [b]) => b.length - a.length);

  function parameterAt(index: number): [name: string, length: number] | undefined {
    for (const [value, parameters] of longestFirst) {
      if (!text.startsWith(value, index)) continue;
      const end = index + value.length;
      const own = Array.from(value);
      const edges = [
        edgeOf(value, own[0], Array.from(text.slice(Math.max(0, index - 4), index)).toReversed()),
        edgeOf(value, own.at(-1), Array.from(text.slice(end, end + 4))),
      ];
      if (edges.includes('inside')) continue;
      const certain = parameters.length === 1 && !edges.includes('joined');
      const name = certain ? parameters[0] : settle({ text, value, parameters });
      if (name !== undefined) return [name, value.length];
    }
    return undefined;
  }

  let template = '';
  let done = 0;
  for (let index = 0; index < text.length; index = Math.max(done, index + 1)) {
    const found = parameterAt(index);
    if (!found) continue;
    template += literal(text.slice(done, index)) + reference(found[0]);
    done = index + found[1];
  }
  return template + literal(text.slice(done));
}
