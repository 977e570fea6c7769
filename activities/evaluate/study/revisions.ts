import { shortHash } from '../../../artifacts-schema/short-hash.ts';
import { readIndex } from '../../library/indexes.ts';
import { readRevision } from '../../library/revisions.ts';
import type { Store } from '../../store/store.ts';
import { isRaw, type PlannedCondition } from './conditions.ts';
import { asLack, Lack } from './gaps.ts';
import { type Lineage, lineagesIn, narrationIn } from './lineage.ts';

type Want = { fits: (lineage: Lineage) => boolean; what: string; remedy: string };

function wantOf({ mode, feedbackRevision: round }: PlannedCondition, name: string): Want {
  const compile = (options: string) => `Run "reprise compile ${name} ${options}" and confirm it.`;
  if (mode === 'compiled')
    return {
      fits: (own) => own.rounds === 0 && !narrationIn(own),
      what: 'without narration or feedback',
      remedy: compile('--ignore-narration'),
    };
  if (mode === 'narrated_compiled')
    return {
      fits: (own) => own.rounds === 0 && !!narrationIn(own),
      what: 'compiled with narration',
      remedy: `Record it with --narrate. ${compile('--model M')}`,
    };
  if (mode === 'feedback')
    return {
      fits: (own) => own.rounds === round,
      what: `with ${round} rounds of feedback`,
      remedy: 'Give feedback on a run of its demonstration variant, and confirm it.',
    };
  return { fits: () => true, what: 'at all', remedy: `Run "reprise confirm ${name}".` };
}

/** Finds, in one pack's history, the revision that each condition means. */
export class Revisions {
  readonly #store: Store;
  readonly #histories = new Map<string, ReturnType<Revisions['read']>>();

  constructor(store: Store) {
    this.#store = store;
  }

  async read(name: string) {
    const index = await readIndex(this.#store, name).catch(asLack('taskpack_missing'));
    return { index, lineages: await lineagesIn(this.#store, index) };
  }

  /** `reference` is `NAME`, or `NAME@REVISION` to say which. Only what no person has seen needs no confirming. */
  async find(reference: string, condition: PlannedCondition): Promise<Lineage> {
    const [name = '', pin] = reference.split('@');
    if (!this.#histories.has(name)) this.#histories.set(name, this.read(name));
    const { index, lineages } = await this.#histories.get(name)!;
    const isUnreviewed = isRaw(condition.mode) || condition.snapshot === 'automatic';
    const hashes = pin
      ? [(await readRevision(this.#store, name, pin).catch(asLack('taskpack_missing'))).revision]
      : [index.confirmed, ...index.superseded.toReversed(), index.draft];
    const { fits, what, remedy } = wantOf(condition, name);
    // A pinned revision may have had feedback, as Trace2Task's regression studies have, but its narration must fit.
    const isFit = (own: Lineage) => fits(pin ? { ...own, rounds: condition.feedbackRevision ?? 0 } : own);
    const found = hashes
      .flatMap((hash) => (hash && lineages.get(hash)) || [])
      .find((own) => (own.isConfirmed || isUnreviewed) && isFit(own));
    if (!found && lineages.size === 0)
      throw new Lack('taskpack_missing', `"${name}" is not compiled. Run "reprise compile ${name}".`);
    if (!found)
      throw new Lack('taskpack_missing', `"${reference}" has no confirmed revision ${what}. ${remedy}`);
    if (condition.snapshot !== 'automatic' || found.isAutomatic) return found;
    if (found.automatic) return found.automatic;
    throw new Lack(
      'taskpack_missing',
      `${shortHash(found.revision)} of "${name}" was imported, so the compiler's own output is not here. Record and compile it here.`,
    );
  }
}
