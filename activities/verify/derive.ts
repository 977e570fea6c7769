import { mapValues } from '../../artifacts-schema/comparison/values.ts';
import { parametersUsedBy } from '../../artifacts-schema/pack-soundness.ts';
import { parameterOf, type Values } from '../../artifacts-schema/template.ts';
import type { Finding } from '../../artifacts-schema/verdict.ts';
import type { FileVerifier, SqliteVerifier, Verifier } from '../../artifacts-schema/verifier.ts';
import { canVerify } from '../../artifacts-schema/can-verify.ts';
import { type WatchedChange, withheld } from '../../artifacts-schema/watch.ts';
import { withLineFeeds } from '../../targets/perception/documents/text.ts';
import { fileVerifier, judgeFileChanges, pathTemplate } from './derive-files.ts';
import { expectedRows, judgeRowChanges } from './derive-rows.ts';
import type { Demonstration } from './likeness.ts';

type Usable = Exclude<WatchedChange, { kind: 'unusable' }>;
type Trial = { verifier: FileVerifier | SqliteVerifier; before: Finding; after: Finding };
type Derived = { verifier?: Verifier; notes: string[] };

/** Derives a verifier, and judges with it both the untouched state and the demonstration's, as a run would. */
function trialOf(change: Usable, demonstration: Demonstration, rowsChanged: boolean): Trial {
  const scope = { values: demonstration.values, conceal: (text: string) => text };
  if (change.kind === 'file') {
    const verifier = fileVerifier(change, demonstration, rowsChanged);
    const before = judgeFileChanges(verifier, scope, { ...change, files: [] });
    return { verifier, before, after: judgeFileChanges(verifier, scope, change) };
  }
  const rows = expectedRows(change.rows, demonstration);
  const verifier = { kind: 'sqlite', path: pathTemplate(change.path, demonstration), rows } as const;
  return {
    verifier,
    before: judgeRowChanges(verifier, scope, []),
    after: judgeRowChanges(verifier, scope, change.rows),
  };
}

const unreadNotes = (change: Usable) =>
  (change.kind === 'file' ? change.files : [])
    .filter((file) => file.change !== 'deleted' && !file.lines && !file.rows)
    .map(
      ({ name }) =>
        `The content of ${name || change.path} cannot be compared, so it only has to be written and not empty.`,
    );

function deriveOne(change: WatchedChange, demonstration: Demonstration, rowsChanged: boolean): Derived {
  const none = (reason: string) => ({ notes: [`No verifier was derived from ${change.path}: ${reason}`] });
  if (change.kind === 'unusable') return none(`${change.reason}.`);
  if (change.path.includes(withheld)) return none('its path holds a secret.');
  const { verifier, before, after } = trialOf(change, demonstration, rowsChanged);
  if (after.verdict !== 'confirmed') return none(`it would fail the demonstration itself. ${after.reason}`);
  if (before.verdict === 'confirmed') return { verifier, notes: [] };
  const shown = [
    `The ${verifier.kind} verifier fails on the state before the demonstration. ${before.reason}`,
    `It passes on the state after. ${after.reason}`,
  ];
  return { verifier, notes: [...shown, ...unreadNotes(change)] };
}

/** One verifier for each watched path, with notes for the reviewer on what they show and what they leave out. */
export function deriveVerifiers(
  changes: WatchedChange[],
  bind: (text: string) => string,
  values: Values,
  typed: string[] = [],
): { verifiers: Verifier[]; notes: string[] } {
  if (changes.length === 0) {
    return {
      verifiers: [],
      notes: ['No verifier was derived: nothing was watched. Record with --watch PATH to get one.'],
    };
  }
  const demonstration = { bind, typed, values: mapValues(values, withLineFeeds) };
  const rowsChanged = changes.some((change) => change.kind === 'sqlite' && change.rows.length > 0);
  const derived = changes.map((change) => deriveOne(change, demonstration, rowsChanged));
  const verifiers = derived.flatMap(({ verifier }) => verifier ?? []);
  const notes = derived.flatMap((one) => one.notes);
  if (!verifiers.some(canVerify)) {
    const idle = changes.filter((_, index) => derived[index]?.verifier);
    const advice = 'the demonstration changed nothing there. Watch where the application saves.';
    return {
      verifiers: [],
      notes: [...notes, ...idle.map(({ path }) => `No verifier was derived from ${path}: ${advice}`)],
    };
  }
  const covered = parametersUsedBy(verifiers);
  const uncovered = [...new Set(Object.keys(values).map(parameterOf))].filter(
    (name) => !covered.includes(name),
  );
  if (uncovered.length > 0) {
    notes.push(
      `No verifier checks ${uncovered.join(', ')}: the demonstrated value was not clearly found in what changed.`,
    );
  }
  return { verifiers, notes };
}
