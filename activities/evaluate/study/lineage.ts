import type { Hash } from '../../../artifacts-schema/artifact.ts';
import type { PackChange, PackIndex } from '../../../artifacts-schema/pack-index.ts';
import { Pack } from '../../../artifacts-schema/pack.ts';
import { getArtifact, type Store } from '../../store/store.ts';

/** How a revision came to be, as its pack's history tells it. */
export type Lineage = {
  revision: Hash;
  pack: Pack;
  /** The compiler's own output that it descends from. Nothing for that output itself, or for a pack from elsewhere. */
  automatic?: Lineage;
  isAutomatic: boolean;
  isConfirmed: boolean;
  /** The feedback and the recoveries that went into it. */
  lessons: PackChange[];
  /** How many confirmations on the way to it took in feedback. */
  rounds: number;
  reviews: { activity: string; artifact: Hash; seconds: number }[];
  /** Since when it has waited for a person, and whether with feedback. */
  waiting?: { since: string; hasFeedback: boolean };
};

const nothingYet = { lessons: [], rounds: 0, reviews: [] };

function drafted(parent: Lineage | undefined, change: PackChange, pack: Pack): Lineage {
  const { kind, at, revision } = change;
  const isAutomatic = kind === 'compiled';
  // A compile starts afresh, unless it adds a further demonstration to what was there.
  const from = isAutomatic && pack.traces.length <= 1 ? undefined : parent;
  const { lessons, rounds, reviews } = from ?? nothingYet;
  return {
    ...{ revision, pack, isAutomatic, isConfirmed: false, rounds, reviews },
    automatic: isAutomatic ? undefined : from?.isAutomatic ? from : from?.automatic,
    lessons: kind === 'feedback' || kind === 'learned' ? [...lessons, change] : lessons,
    waiting: {
      since: from?.waiting?.since ?? at,
      hasFeedback: kind === 'feedback' || (from?.waiting?.hasFeedback ?? false),
    },
  };
}

function confirmed(draft: Lineage, at: string): Lineage {
  const { waiting, revision: artifact } = draft;
  if (!waiting) return draft;
  const rounds = draft.rounds + Number(waiting.hasFeedback);
  const activity = waiting.hasFeedback ? `feedback_r${rounds}` : 'compiler_review';
  const seconds = Math.max(0, Date.parse(at) - Date.parse(waiting.since)) / 1000;
  return {
    ...{ ...draft, rounds, isConfirmed: true, isAutomatic: false, waiting: undefined },
    automatic: draft.isAutomatic ? draft : draft.automatic,
    reviews: [...draft.reviews, { activity, artifact, seconds }],
  };
}

/** By revision. */
export async function lineagesIn(store: Store, { history }: PackIndex): Promise<Map<Hash, Lineage>> {
  const known = new Map<Hash, Lineage>();
  let current: Lineage | undefined;
  for (const change of history) {
    const { kind, revision, at } = change;
    const seen = known.get(revision);
    if (seen && kind === 'confirmed') current = confirmed(seen, at);
    else if (seen && (kind === 'rolled back' || seen.isConfirmed)) current = seen;
    else current = drafted(current, change, await getArtifact(store, Pack, revision));
    known.set(revision, current);
  }
  return known;
}

export const narrationIn = ({ pack }: Lineage): Hash | undefined => pack.interpretation?.narration?.source;
