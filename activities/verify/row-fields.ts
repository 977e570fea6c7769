import { linkOf } from '../../artifacts-schema/comparison/rows.ts';
import { amountOf, sameInHundredths, sameValue } from '../../artifacts-schema/comparison/values.ts';
import { literal, parametersIn, reference } from '../../artifacts-schema/template.ts';
import type { Field } from '../../artifacts-schema/verifier.ts';
import type { Row } from '../../artifacts-schema/watch.ts';
import { type Demonstration, hasNeutralNumber, isSlight, resembles, seemsComputed } from './likeness.ts';
import { isGenerated, patternOf } from './text-patterns.ts';

/** A row that the demonstration wrote or picked. `ids` are its columns that hold a generated number. */
export type Subject = { row: Row; ids?: string[] };

/** A cell that equals a parameter's value. */
type Site = { subject: Subject; column: string; hundredths?: true };

const narrowed = <T>(items: T[], prefer: (item: T) => boolean) =>
  items.some(prefer) ? items.filter(prefer) : items;
const isOwn = ({ subject, column }: Site) => !linkOf(column, subject.row);
const isId = ({ subject, column }: Site) =>
  subject.ids?.includes(linkOf(column, subject.row) ?? column) ?? false;

function sitesOf(value: string, subjects: Subject[]): Site[] {
  const where = (same: typeof sameValue) =>
    subjects.flatMap((subject) =>
      Object.entries(subject.row).flatMap(([column, cell]) =>
        same(value, cell) ? [{ subject, column }] : [],
      ),
    );
  const exact = where(sameValue);
  if (exact.length > 0 || !/[.,]/.test(value)) return exact;
  return where(sameInHundredths)
    .filter(isOwn)
    .map((site) => ({ ...site, hundredths: true }));
}

/** Of the cells that equal a value, those that are likely to follow it, and whether that is certain for each. */
function chooseSites(name: string, subjects: Subject[], { values }: Demonstration) {
  const value = values[name] ?? '';
  const isNamed = ({ column }: Site) => resembles(column, name);
  const rivals = Object.keys(values).filter(
    (other) => other !== name && sameValue(value, values[other] ?? ''),
  );
  const all = sitesOf(value, subjects).filter(
    (site) => isNamed(site) || !rivals.some((rival) => resembles(site.column, rival)),
  );
  const isAmount = amountOf(value) !== undefined;
  if (!isAmount && !isSlight(value) && !isGenerated(value)) return { sites: all, certain: true };
  const plausible = isSlight(value)
    ? all.filter((site) => isNamed(site) || (isOwn(site) && !isId(site)))
    : all;
  const own = narrowed(narrowed(plausible, isOwn), (site) => isNamed(site) || !seemsComputed(site.column));
  if (isAmount && !isSlight(value) && !hasNeutralNumber(values)) return { sites: own, certain: true };
  const sites = narrowed(own, isNamed);
  return { sites, certain: sites.length === 1 || sites.some(isNamed) };
}

/** Text that holds values among other words, such as a description that the application composed. */
function composedFields({ row }: Subject, taken: Field[], demonstration: Demonstration): Field[] {
  const values = Object.values(demonstration.values);
  return Object.entries(row).flatMap(([column, cell]) => {
    if (typeof cell !== 'string' || linkOf(column, row) || isGenerated(cell)) return [];
    if (
      values.some((value) => sameValue(value, cell)) ||
      taken.some(({ field }) => field === literal(column))
    )
      return [];
    const holdsValue = values.some((value) => value !== '' && !isSlight(value) && cell.includes(value));
    if (!holdsValue && !demonstration.typed.includes(cell)) return [];
    const is = patternOf(cell, demonstration);
    return parametersIn(is).length > 0 ? [{ field: literal(column), is }] : [];
  });
}

/**
 * For each row, the fields that follow the parameters. The rows are taken together, since a total in one
 * may equal the price in another. Other fields are left out: they may be generated, or worked out from the values.
 */
export function fieldsOf(subjects: Subject[], demonstration: Demonstration): Field[][] {
  const { values, bind } = demonstration;
  const fields = new Map(subjects.map((subject): [Subject, Field[]] => [subject, []]));
  const templateOf = (column: string) =>
    Object.values(values).includes(column) ? bind(column) : literal(column);
  const doubtful: { name: string; sites: Site[] }[] = [];

  for (const [name, value] of Object.entries(values).filter(([, value]) => value !== '')) {
    const { sites, certain } = chooseSites(name, subjects, demonstration);
    if (!certain) doubtful.push({ name, sites });
    const isShared = Object.values(values).filter((other) => other === value).length > 1;
    for (const { subject, column, hundredths } of certain ? sites : []) {
      const [field, own] = [templateOf(column), fields.get(subject) ?? []];
      const is = isShared && !resembles(column, name) ? bind(value) : reference(name);
      if (parametersIn(is).length === 0 || own.some((other) => other.field === field)) continue;
      own.push({ field, is, ...(hundredths && { hundredths }) });
    }
  }
  for (const { name, sites } of doubtful) {
    const weight = ({ subject }: Site) => fields.get(subject)?.length ?? 0;
    const [best] = sites.toSorted((a, b) => weight(b) - weight(a));
    if (best)
      fields.get(best.subject)?.push({ is: reference(name), ...(best.hundredths && { hundredths: true }) });
  }
  return [...fields].map(([subject, own]) => [...own, ...composedFields(subject, own, demonstration)]);
}
