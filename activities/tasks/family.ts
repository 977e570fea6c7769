import { dirname, join } from 'node:path';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { type ScriptStep, TaskFamily } from '../../artifacts-schema/task-family.ts';
import type { Task } from '../../artifacts-schema/task.ts';
import { fill, namesIn, type Values } from '../../artifacts-schema/template.ts';
import { isFile, SpecFile } from '../evaluate/spec-file.ts';

/** `nearMiss` is `values` with the family's mistake in them. */
export type Script = { steps: ScriptStep[]; values: Values; nearMiss: Values };

/** The script of a task's family, with that task's values. */
export async function scriptOf(task: Task): Promise<Script> {
  const file = join(dirname(task.file), 'family.yaml');
  if (!(await isFile(file)))
    throw new UsageError(`${task.id} has no script, since there is no ${file}. Demonstrate it yourself.`);
  const { script: steps, answers, nearMiss } = (await SpecFile.read(file, TaskFamily)).content;
  const values = { ...task.parameters, ...answers[task.variant?.name ?? task.id] };
  const used = [...steps, nearMiss]
    .flatMap((part) => Object.values(part))
    .flatMap((text) => namesIn(String(text)));
  const missing = used.find((name) => !Object.hasOwn(values, name));
  if (missing)
    throw new UsageError(`${file} uses \${${missing}}, for which ${task.id} has no value. Add one.`);
  const mistaken = Object.entries(nearMiss).map(
    ([name, template]) => [name, fill(template, values)] as const,
  );
  return { steps, values, nearMiss: { ...values, ...Object.fromEntries(mistaken) } };
}

export function requireRecordable({ id, variant, infeasible }: Task): void {
  if (variant?.role === 'held-out')
    throw new UsageError(
      `${id} is held out, so it cannot be recorded. Record the demonstration variant of ${variant.family}.`,
    );
  if (infeasible)
    throw new UsageError(`${id} is infeasible, so there is nothing to demonstrate. Choose another task.`);
}
