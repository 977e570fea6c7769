import { inLayout, isIsoDate, writeDate } from '../../artifacts-schema/dates.ts';
import { itemsIn, itemValues, type Parameter } from '../../artifacts-schema/parameter.ts';
import type { Values } from '../../artifacts-schema/template.ts';

// Each family writes the parts in one order. Its members differ in padding, and the fullest that fits is taken.
const layoutFamilies = [
  ...['/', '.', '-', ' '].flatMap((gap) =>
    [
      ['d', 'M', 'yyyy'],
      ['M', 'd', 'yyyy'],
      ['yyyy', 'M', 'd'],
      ['d', 'M', 'yy'],
      ['M', 'd', 'yy'],
    ].map((parts) => [parts.map((part) => part.padEnd(2, part)).join(gap), parts.join(gap)]),
  ),
  ...['ddMMyyyy', 'MMddyyyy', 'yyyyMMdd', 'ddMMyy', 'MMddyy', 'yyyy年M月d日'].map((layout) => [layout]),
  ['dd MMM yyyy', 'd MMM yyyy', 'dd MMMM yyyy', 'd MMMM yyyy'],
  ['dd-MMM-yyyy', 'd-MMM-yyyy'],
  ['MMM d, yyyy', 'MMMM d, yyyy'],
];

/** Every way that a date may be written, by a template's name for it. Two orders that read alike make a doubt. */
function spellingsOf(name: string, iso: string): [string, string][] {
  return layoutFamilies.flatMap((family) => {
    const written = family.map((layout): [string, string] => [
      inLayout(name, layout),
      writeDate(iso, layout),
    ]);
    return written.filter(
      ([, text], index) => text !== iso && written.findIndex(([, other]) => other === text) === index,
    );
  });
}

/** A declared parameter, typed from its demonstrated value, and the texts that stand for it on the screen. */
export function declare(
  name: string,
  example: string,
  optional: boolean,
): { parameter: Parameter; texts: Values } {
  const common = { example, default: optional ? '' : undefined };
  const items = itemsIn(example);
  if (items) {
    const fields = [...new Set(items.flatMap((item) => Object.keys(item)))];
    return {
      parameter: { type: 'list', example, fields },
      texts: Object.fromEntries(itemValues(name, items)),
    };
  }
  if (!isIsoDate(example)) return { parameter: { type: 'text', ...common }, texts: { [name]: example } };
  return {
    parameter: { type: 'date', ...common },
    texts: { [name]: example, ...Object.fromEntries(spellingsOf(name, example)) },
  };
}
