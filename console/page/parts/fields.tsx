import { Plus, X } from 'lucide-preact';
import type { ComponentChildren, TargetedEvent } from 'preact';
import { useMemo } from 'preact/hooks';
import { t } from '../language.ts';
import { useDictation } from './dictation.tsx';

type Field<Value> = { label: string; value: Value; onChange: (value: Value) => void; disabled?: boolean };

type TextProps = Field<string> & {
  hint?: string;
  placeholder?: string;
  /** Makes it a box of this many lines. */
  rows?: number;
  code?: boolean;
  required?: boolean;
  autofocus?: boolean;
  /** Shows no label. */
  bare?: boolean;
  type?: 'password' | 'date';
  suggestions?: string[];
};

let fieldCount = 0;

/** Preact's `useId` starts again in each dialog, whose labels would then name the fields of the page behind it. */
const useFieldId = () => useMemo(() => `field-${++fieldCount}`, []);

/** Any free text can be spoken. */
export function TextField({
  label,
  value,
  onChange,
  hint,
  rows,
  code,
  bare,
  type,
  suggestions,
  ...rest
}: TextProps) {
  const id = useFieldId();
  const { button, news } = useDictation(label, (words) => onChange(value ? `${value} ${words}` : words));
  const onInput = (event: TargetedEvent<HTMLInputElement | HTMLTextAreaElement>) =>
    onChange(event.currentTarget.value);
  const shared = {
    ...rest,
    id,
    value,
    onInput,
    class: code ? 'code' : '',
    spellcheck: false,
    autocomplete: 'off',
  };
  return (
    <div class="field">
      <label for={id} class={bare ? 'unseen' : ''}>
        {label}
      </label>
      <div class="control">
        {rows ? (
          <textarea {...shared} rows={rows} />
        ) : (
          <input {...shared} {...(type ? { type } : { list: suggestions && `${id}-list` })} />
        )}
        {!type && !rest.disabled && button}
      </div>
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((suggestion) => (
            <option value={suggestion} />
          ))}
        </datalist>
      )}
      {(news ?? hint) && <small role={news ? 'status' : undefined}>{news ?? hint}</small>}
    </div>
  );
}

type SelectProps<Value> = Field<Value> & { options: (readonly [Value, string])[] };

export function Select<Value extends string>({ label, onChange, options, ...rest }: SelectProps<Value>) {
  const id = useFieldId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select {...rest} id={id} onChange={(event) => onChange(event.currentTarget.value as Value)}>
        {options.map(([value, text]) => (
          <option value={value}>{text}</option>
        ))}
      </select>
    </div>
  );
}

export const Check = ({ label, value, onChange, disabled }: Field<boolean>) => (
  <label class="check">
    <input
      type="checkbox"
      checked={value}
      disabled={disabled}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
    {label}
  </label>
);

type RowsProps<Row> = {
  rows: Row[];
  onChange: (rows: Row[]) => void;
  blank: Row;
  add: string;
  children: (row: Row, change: (changes: Partial<Row>) => void) => ComponentChildren;
};

export const Rows = <Row extends object>({ rows, onChange, blank, add, children }: RowsProps<Row>) => (
  <div class="stack">
    {rows.map((row, index) => (
      <div class="fields">
        {children(row, (changes) => onChange(rows.with(index, { ...row, ...changes })))}
        <button
          type="button"
          class="quiet"
          aria-label={t('Remove')}
          onClick={() => onChange(rows.toSpliced(index, 1))}
        >
          <X />
        </button>
      </div>
    ))}
    <button type="button" onClick={() => onChange([...rows, blank])}>
      <Plus /> {add}
    </button>
  </div>
);

export const Form = ({ onSubmit, children }: { onSubmit: () => void; children: ComponentChildren }) => (
  <form
    class="stack"
    onSubmit={(event) => {
      event.preventDefault();
      onSubmit();
    }}
  >
    {children}
  </form>
);

export const More = ({ children }: { children: ComponentChildren }) => (
  <details>
    <summary>{t('More options')}</summary>
    <div class="grid">{children}</div>
  </details>
);

export const ModelField = (field: Pick<Field<string>, 'value' | 'onChange'>) => (
  <TextField
    {...field}
    label={t('Model')}
    placeholder="provider/model"
    hint={t('Blank uses the one in Models, if any.')}
  />
);
