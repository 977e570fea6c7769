import { z } from 'zod';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Route } from '../../artifacts-schema/inquiry.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { itemsIn } from '../../artifacts-schema/parameter.ts';
import type { CallOptions, Model } from '../models/model.ts';
import { valuesIfSameWording } from './same-wording.ts';

const system = `You match one request, in any language, to one of the desktop tasks that Reprise has been taught, and find its values. The task will then change real data without anyone looking, so refusing is much better than guessing.

Set "sure" to true only if exactly one task does what is asked, all of it and nothing else, and the request gives each required parameter. It is false for a question, a negation, several tasks or repetitions, or a condition that the task does not cover. Then say in "reason", in the request's language, what is missing or unclear.

Copy each text value from the request character for character, without its quotes. Never translate one, and never take one from an example. Write a date as YYYY-MM-DD, a boolean as true or false, a choice as one of its choices, and a list as a JSON array of objects with its fields. Leave out a parameter that the request does not mention.`;

const Reply = z.object({
  reason: z.string(),
  sure: z.boolean(),
  task: z.string().optional(),
  values: z.array(z.object({ name: z.string(), value: z.string() })),
});

const entryOf = ({ name, instruction, interpretation, parameters, transitions }: Pack) => ({
  task: name,
  does: interpretation?.instruction ?? instruction,
  commits: transitions
    .filter(({ commits }) => commits)
    .slice(0, 10)
    .map(({ summary }) => summary),
  parameters: Object.entries(parameters)
    .filter(([, { type }]) => type !== 'secret')
    .map(([key, parameter]) => ({ name: key, ...parameter, required: parameter.default === undefined })),
});

function faultsIn({ sure, task, values }: z.infer<typeof Reply>, packs: Pack[], sentence: string): string[] {
  const pack = packs.find(({ name }) => name === task);
  if (!sure) return [];
  if (!pack) return ['"task" names none of the tasks.'];
  return values.flatMap(({ name, value }) => {
    const type = Object.hasOwn(pack.parameters, name) ? pack.parameters[name]?.type : undefined;
    if (type === undefined || type === 'secret') return `"${name}" is not a parameter of ${pack.name}.`;
    const copied =
      type === 'list'
        ? (itemsIn(value) ?? []).flatMap((item) => Object.values(item))
        : type === 'text'
          ? [value]
          : [];
    return copied
      .filter((text) => !sentence.includes(text))
      .map((text) => `${JSON.stringify(text)} is not in the request.`);
  });
}

/** A sentence that is worded as one pack's instruction needs no model. */
export function routeByWording(packs: Pack[], sentence: string): Route | undefined {
  const worded = packs.flatMap((pack) => {
    const values = valuesIfSameWording(pack, sentence);
    return values ? { name: pack.name, values } : [];
  });
  if (worded.length < 2) return worded[0];
  throw new UsageError(
    `That fits ${worded.map(({ name }) => name).join(' and ')} alike. Use "reprise run NAME".`,
  );
}

export function unrouted(packs: Pack[]): UsageError {
  const examples = packs
    .flatMap(({ name, instruction }) => (instruction ? `\n  ${name}: ${instruction}` : []))
    .slice(0, 10);
  return new UsageError(
    `That is not worded as any pack's instruction is. Add --model, or reword it and put long values in quotes.${examples.join('')}`,
  );
}

export async function routeByModel(
  packs: Pack[],
  sentence: string,
  asking: CallOptions & { model: Model },
): Promise<Route> {
  const stable = [{ text: `Tasks:\n${packs.map((pack) => JSON.stringify(entryOf(pack))).join('\n')}` }];
  const today = new Date().toLocaleDateString('en-CA', {
    weekday: 'long',
    year: 'numeric',
    month: '2-digit',
    day: '2-digit',
  });
  const parts = [{ text: `Today is ${today}.\nRequest: ${JSON.stringify(sentence)}` }];
  const check = (reply: z.infer<typeof Reply>) => faultsIn(reply, packs, sentence);
  const { sure, task, reason, values } = await asking.model.ask(
    { purpose: 'route', system, stable, parts },
    Reply,
    { ...asking, check },
  );
  if (!sure || task === undefined)
    throw new UsageError(`Nothing was done, since it is not clear what is meant: ${reason}`);
  return { name: task, values: Object.fromEntries(values.map(({ name, value }) => [name, value])) };
}
