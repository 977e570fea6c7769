import type { RequestOf } from '../api.ts';
import { t } from '../language.ts';
import { Rows, Select, TextField } from '../parts/fields.tsx';

export type Declared = { kind: 'required' | 'optional' | 'secret' | 'read'; name: string; value: string };

export function declarationsOf(
  declared: Declared[],
): Pick<RequestOf<'record'>, 'parameters' | 'optional' | 'secretNames' | 'reads'> {
  const twice = declared.find(
    ({ name }, index) => declared.findIndex((other) => other.name === name) < index,
  );
  if (twice) throw new Error(t('"{name}" is declared twice. Keep one.', twice));
  const namesOf = (wanted: Declared['kind']) =>
    declared.filter(({ kind }) => kind === wanted).map(({ name }) => name);
  const valued = declared.filter(hasValue).map(({ name, value }) => [name, value] as const);
  return {
    parameters: Object.fromEntries(valued),
    optional: namesOf('optional'),
    secretNames: namesOf('secret'),
    reads: namesOf('read'),
  };
}

const hasValue = ({ kind }: Declared) => kind === 'required' || kind === 'optional';

export function Declarations({
  value,
  onChange,
}: {
  value: Declared[];
  onChange: (declared: Declared[]) => void;
}) {
  const kinds: [Declared['kind'], string][] = [
    ['required', t('Changes at each run')],
    ['optional', t('May be left blank')],
    ['secret', t('Secret, never stored')],
    ['read', t('Read from the screen')],
  ];
  return (
    <Rows<Declared>
      rows={value}
      onChange={onChange}
      blank={{ kind: 'required', name: '', value: '' }}
      add={t('Add a parameter')}
    >
      {(row, change) => (
        <>
          <TextField label={t('Parameter')} value={row.name} onChange={(name) => change({ name })} required />
          <Select label={t('Kind')} options={kinds} value={row.kind} onChange={(kind) => change({ kind })} />
          <TextField
            label={t('Value in this demonstration')}
            value={hasValue(row) ? row.value : ''}
            onChange={(text) => change({ value: text })}
            disabled={!hasValue(row)}
            required
          />
        </>
      )}
    </Rows>
  );
}
