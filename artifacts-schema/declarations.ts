import { UsageError } from './errors.ts';
import { itemsIn } from './parameter.ts';
import { ParameterName } from './template-schemas.ts';

type Declarations = {
  parameters: Record<string, string>;
  optional: string[];
  secrets: string[];
  reads: string[];
  /** A further demonstration has the pack to say which part of a list repeats. */
  extension?: object;
};

function checkValue(name: string, value: string, extending: boolean): void {
  if (value === '')
    throw new UsageError(`--param ${name}= has no value. Give the value that you are about to use.`);
  const items = itemsIn(value);
  const texts = items?.flatMap((item) => Object.values(item)) ?? [];
  if (items && extending && new Set(texts).size < texts.length)
    throw new UsageError(`The list ${name} has a value twice, so its uses cannot be told apart. Change one.`);
  if (items && !extending && (items.length < 2 || new Set(texts).size < texts.length)) {
    throw new UsageError(
      `The list ${name} cannot show which part repeats. Give it two items, with no value used twice.`,
    );
  }
}

export function checkNames(names: string[]): void {
  for (const [index, name] of names.entries()) {
    const fault = ParameterName.safeParse(name).error?.issues[0]?.message;
    if (fault) throw new UsageError(`"${name}" cannot name a parameter: ${fault}.`);
    if (names.indexOf(name) < index) throw new UsageError(`"${name}" is declared twice. Keep one.`);
  }
}

/** Refuses, before anyone has spent time demonstrating, what could not be compiled. */
export function checkDeclarations({ parameters, optional, secrets, reads, extension }: Declarations): void {
  if (secrets.some((name) => name.includes('='))) {
    throw new UsageError(
      '--secret takes only a name. Its value comes from REPRISE_SECRET_<NAME> or a prompt.',
    );
  }
  checkNames([...Object.keys(parameters), ...secrets, ...reads]);
  for (const [name, value] of Object.entries(parameters)) checkValue(name, value, extension !== undefined);
  const undeclared = optional.find((name) => !Object.hasOwn(parameters, name));
  if (undeclared)
    throw new UsageError(`--optional ${undeclared} names no parameter. Add --param ${undeclared}=VALUE.`);
}
