import type { z } from 'zod';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Check, Getter, SetUpStep, Task } from '../../artifacts-schema/task.ts';
import { faultsOf } from './faults.ts';
import { getterKinds } from './getters.ts';
import { metrics } from './metrics/index.ts';
import { stepKinds } from './steps.ts';

function lacking(what: string, schema: z.ZodType | undefined, given: unknown): string[] {
  if (!schema) return [what];
  const { error } = schema.safeParse(given);
  return error ? [`${what} as it is used here (${faultsOf(error)[0]})`] : [];
}

const stepLacks = ({ type, parameters }: SetUpStep) =>
  lacking(`step ${type}`, stepKinds.get(type)?.parameters, parameters);

const getterLacks = (getter: Getter) =>
  lacking(`getter ${getter.type}`, getterKinds.get(getter.type)?.settings, getter);

const sampleOf = (getter?: Getter) =>
  getter && (getter.type === 'rule' ? getter.rules : getterKinds.get(getter.type)?.sample);

function checkLacks({ metric: name, result, expected, options }: Check): string[] {
  const [what, metric] = [`metric ${name}`, metrics.get(name)];
  const getters = [result, expected].flatMap((getter) => (getter ? getterLacks(getter) : []));
  if (!metric) return [what, ...getters];
  if (getters.length > 0) return getters;
  return [
    ...lacking(`${what} with the result ${result.type}`, metric.result, sampleOf(result)),
    ...lacking(`${what} with "expected"`, metric.expected, sampleOf(expected)),
    ...lacking(`${what} with "options"`, metric.options, options),
  ];
}

/** Only what `postconfig` saves lasts until the getters run. */
function unsavedFiles({ checks, postconfig }: Task): string[] {
  const saved = postconfig.flatMap(({ parameters }) => [parameters.stdout, parameters.stderr]);
  return checks
    .flatMap(({ result, expected }) => [result, expected])
    .filter((getter) => getter?.type === 'cache_file' && !saved.includes(getter.path))
    .map(() => 'getter cache_file for a file that postconfig does not save');
}

/** What a task uses and this release does not have. Empty for a supported task. */
export const lacksOf = (task: Task): string[] => [
  ...new Set([
    ...[...task.config, ...task.postconfig].flatMap(stepLacks),
    ...task.checks.flatMap(checkLacks),
    ...unsavedFiles(task),
  ]),
];

export function requireSupported(task: Task): void {
  const lacks = lacksOf(task);
  if (lacks.length === 0) return;
  throw new UsageError(
    `${task.file} is not supported, so it has no score. It needs: ${lacks.join('; ')}. Run it with its benchmark's own runner.`,
  );
}
