import { writeDate } from '../../artifacts-schema/dates.ts';
import { namesUsedBy } from '../../artifacts-schema/pack-soundness.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { itemField, itemsIn, itemValues } from '../../artifacts-schema/parameter.ts';
import type { Values } from '../../artifacts-schema/template.ts';
import { forItems } from '../../artifacts-schema/verifier-lists.ts';
import type { Verifier } from '../../artifacts-schema/verifier.ts';
import type { Standing } from './standing.ts';

const listsOf = (pack: Pack, values: Values) =>
  Object.entries(pack.parameters).flatMap(([list, { type, optionalFields = [] }]) => {
    const blanks = Object.fromEntries(optionalFields.map((field) => [field, '']));
    const items = type === 'list' ? (itemsIn(values[list] ?? '') ?? []) : undefined;
    return items ? { list, items: items.map((item) => ({ ...blanks, ...item })) } : [];
  });

/** Which of a list's items is being entered, from 0. */
function positionIn(list: string, pack: Pack, standing: Standing): number {
  const advancing = pack.transitions.filter(({ when }) => when?.list === list && when.item === 'more');
  return advancing.reduce((sum, { id }) => sum + standing.timesTaken(id), 0);
}

export const isAtLastItem = (list: string, pack: Pack, standing: Standing): boolean =>
  positionIn(list, pack, standing) >= (itemsIn(standing.values[list] ?? '')?.length ?? 0) - 1;

/** The one option that a value is, apart from its case. */
function asOffered(value: string | undefined, choices: string[]): string | undefined {
  const [option, ...others] = choices.filter((choice) => choice.toLowerCase() === value?.toLowerCase());
  return others.length === 0 ? option : undefined;
}

const dateNames = new WeakMap<Pack, string[]>();

/** All that a template can name at this point of a run: its values, what it has read, list items and written dates. */
export function currentValues(pack: Pack, standing: Standing): Values {
  const { values, outputs } = standing;
  const items = listsOf(pack, values).flatMap(({ list, items: all }) => [
    ...itemValues(list, all),
    ...Object.entries(all[positionIn(list, pack, standing)] ?? {}).map(([field, value]) => [
      itemField(list, field),
      value,
    ]),
  ]);
  if (!dateNames.has(pack))
    dateNames.set(
      pack,
      namesUsedBy([pack.transitions, pack.windows, pack.verifiers, pack.routines, pack.atStart]).filter(
        (name) => name.includes(':'),
      ),
    );
  const dates = (dateNames.get(pack) ?? []).map((name) => {
    const [parameter = '', layout = ''] = name.split(':');
    return [name, writeDate(values[parameter] ?? '', layout)];
  });
  const chosen = Object.entries(pack.parameters)
    .map(([name, { choices = [] }]) => [name, asOffered(values[name], choices)])
    .filter(([, value]) => value);
  return { ...values, ...outputs, ...(Object.fromEntries([...items, ...dates, ...chosen]) as Values) };
}

export const verifiersFor = (pack: Pack, { values }: Standing): Verifier[] =>
  listsOf(pack, values).reduce(
    (verifiers, { list, items }) => verifiers.map((verifier) => forItems(verifier, list, items.length)),
    pack.verifiers,
  );
