import type { Hash } from '../../artifacts-schema/artifact.ts';
import { checkNames } from '../../artifacts-schema/declarations.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { PackEdit } from '../../artifacts-schema/operations/review.ts';
import { picturesIn, renamed } from '../../artifacts-schema/pack-soundness.ts';
import { Pack } from '../../artifacts-schema/pack.ts';
import { parameterOf } from '../../artifacts-schema/template.ts';
import { withGraph } from '../revise/graph.ts';
import { packsInLedger } from '../run/ledger.ts';
import type { Store } from '../store/store.ts';
import { withRead } from './add-read.ts';
import { PackYaml, yamlOf } from './pack-yaml.ts';
import { addDraft, readRevision } from './revisions.ts';

const namesOf = ({ parameters, transitions }: Pack) => [
  ...new Set([
    ...Object.keys(parameters),
    ...transitions.flatMap(({ action }) => (action.kind === 'read' ? [action.into] : [])),
  ]),
];

export function withParameterRenamed(pack: Pack, from: string, to: string): Pack {
  if (!Object.hasOwn(pack.parameters, from)) throw new UsageError(`There is no parameter "${from}".`);
  checkNames([...namesOf(pack), to]);
  const rename = (name: string) => (parameterOf(name) === from ? to + name.slice(from.length) : name);
  const { transitions, routines, ...rest } = renamed(pack, rename);
  return {
    ...rest,
    // Examples and launch commands are plain text, whatever they look like.
    parameters: Object.fromEntries(
      Object.entries(pack.parameters).map(([name, each]) => [rename(name), each]),
    ),
    routines: { ...routines, launch: pack.routines.launch },
    transitions: transitions.map((step) => ({
      ...step,
      when: step.when && { ...step.when, list: rename(step.when.list) },
      onlyWith: step.onlyWith && rename(step.onlyWith),
    })),
  };
}

function withoutStep(base: Pack, step: string): Pack {
  const operations = [{ kind: 'remove-step' as const, step, reason: '' }];
  const { pack, faults } = withGraph(base, { operations, mappings: [], remark: '' });
  if (faults.length > 0) throw new UsageError(`The step cannot be dropped. ${faults.join(' ')}`);
  return pack;
}

async function edited(store: Store, pack: Pack, edit: PackEdit): Promise<Pack> {
  switch (edit.kind) {
    case 'rename-parameter':
      if ((await packsInLedger(store)).includes(pack.name)) {
        throw new UsageError(
          `Runs have entered values as "${edit.from}", and under another name a batch could enter them again. To fill it from another column, map the column.`,
        );
      }
      return withParameterRenamed(pack, edit.from, edit.to);
    case 'drop-step':
      return withoutStep(pack, edit.step);
    case 'add-read':
      checkNames([...namesOf(pack), edit.name]);
      return withRead(store, pack, edit);
    case 'verifiers':
      // First, so that an error gives the line that the person sees.
      return new PackYaml(`${edit.yaml}\n${yamlOf({ ...pack, verifiers: undefined })}`, 'The text').toPack();
    case 'whole':
      return new PackYaml(edit.yaml, 'The text').toPack();
  }
}

/** Gives the hash of the draft that it made. */
export async function applyEdit(store: Store, name: string, base: Hash, edit: PackEdit): Promise<Hash> {
  const before = await readRevision(store, name, base);
  const { data: pack, error } = Pack.safeParse(await edited(store, before.pack, edit));
  if (!pack) throw new UsageError(`That would break the pack: ${error.issues[0]?.message}.`);
  if (pack.name !== before.pack.name)
    throw new UsageError('An edit cannot rename a pack, but an import can make another.');
  await Promise.all(picturesIn(pack).map((hash) => store.get(hash)));
  if ((await readRevision(store, name)).revision !== base)
    throw new UsageError(`"${name}" has changed since you opened it. Look at the latest revision first.`);
  return (await addDraft(store, pack, 'edited')).revision;
}
