import type { Parameter } from '../../../artifacts-schema/parameter.ts';
import { jsonAsWritten, truthOf } from '../../../artifacts-schema/parameter-text.ts';
import { t } from '../language.ts';
import { Check, Rows, TextField } from '../parts/fields.tsx';

type Values = Record<string, string>;
type FieldProps = { label: string; parameter: Parameter; value: string; onChange: (value: string) => void };

function ListField({ label, parameter: { fields = [] }, value, onChange }: FieldProps) {
  const blank = Object.fromEntries(fields.map((field) => [field, '']));
  const items = jsonAsWritten(value);
  return (
    <fieldset>
      <legend>{label}</legend>
      <Rows
        rows={Array.isArray(items) ? (items as Values[]) : []}
        onChange={(rows) => onChange(JSON.stringify(rows))}
        blank={blank}
        add={t('Add an item')}
      >
        {(item, change) =>
          fields.map((field) => (
            <TextField
              label={field}
              value={item[field] ?? ''}
              onChange={(text) => change({ [field]: text })}
            />
          ))
        }
      </Rows>
    </fieldset>
  );
}

function ValueField(props: FieldProps & { multiline: boolean }) {
  const { parameter, multiline, ...field } = props;
  const { type, description, example, choices } = parameter;
  if (type === 'list') return <ListField {...props} />;
  if (type === 'boolean')
    return (
      <Check {...field} value={truthOf(field.value) ?? false} onChange={(on) => field.onChange(String(on))} />
    );
  return (
    <TextField
      {...field}
      type={type === 'date' ? type : undefined}
      rows={multiline ? 3 : undefined}
      hint={description}
      placeholder={example && t('such as {example}', { example })}
      suggestions={choices}
      required={parameter.default === undefined}
    />
  );
}

/** What the form shows is what the run gets. A secret is asked for only if the worker lacks it. */
export const shownValues = (parameters: Record<string, Parameter>, given: Values): Values =>
  Object.fromEntries(
    Object.entries(parameters)
      .filter(([, { type }]) => type !== 'secret')
      .map(([name, { type, default: usual }]) => [
        name,
        Object.hasOwn(given, name) ? (given[name] ?? '') : (usual ?? (type === 'boolean' ? 'false' : '')),
      ]),
  );

type Props = {
  parameters: Record<string, Parameter>;
  multiline: string[];
  values: Values;
  onChange: (values: Values) => void;
};

export const ValuesForm = ({ parameters, multiline, values, onChange }: Props) => (
  <div class="grid">
    {Object.entries(parameters)
      .filter(([name]) => Object.hasOwn(values, name))
      .map(([name, parameter]) => (
        <ValueField
          label={name}
          parameter={parameter}
          multiline={multiline.includes(name)}
          value={values[name] ?? ''}
          onChange={(value) => onChange({ ...values, [name]: value })}
        />
      ))}
  </div>
);
