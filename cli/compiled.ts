import type { ReplyOf } from '../artifacts-schema/operations/operation.ts';
import type { teachOperations } from '../artifacts-schema/operations/teach.ts';
import { shortHash } from '../artifacts-schema/short-hash.ts';
import type { Pack } from '../artifacts-schema/pack.ts';
import type { Report } from './output.ts';
import { packSections } from './pack-text.ts';

function nextMove({ name, questions }: Pack): string {
  if (questions.length === 0) return `Let it run with: reprise confirm ${name}`;
  const answers = questions.flatMap(({ id, choices }) =>
    choices.length > 0 ? [`--answer ${id}=CHOICE`] : [],
  );
  const how = answers.length > 0 ? `compile ${name} ${answers.join(' ')}` : `edit ${name}`;
  return `Settle the open questions with: reprise ${how}`;
}

export function showCompiled(compiled: ReplyOf<typeof teachOperations.compile>): Report {
  const { pack, revision, trace } = compiled;
  const heading = `Compiled trace ${shortHash(trace)} into revision ${shortHash(revision)} of ${pack.name}.`;
  return {
    json: {
      name: pack.name,
      ...compiled,
      questions: pack.questions,
      modelCalls: pack.interpretation?.calls.length ?? 0,
    },
    text: [heading, ...packSections(pack), nextMove(pack)].join('\n\n'),
  };
}
