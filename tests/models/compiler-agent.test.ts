import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { annotate } from '../../activities/compile/agent/annotate.ts';
import { Proposal } from '../../activities/compile/agent/proposal.ts';
import { faultsIn } from '../../activities/compile/agent/review.ts';
import { readJson } from '../../activities/models/structured.ts';
import { judgementsIn, Pack } from '../../artifacts-schema/pack.ts';

function recorded(name) {
  const file = join(import.meta.dirname, `../fixtures/models/compile-${name}.json`);
  const { draft, declared, speech, exchange } = JSON.parse(readFileSync(file, 'utf8'));
  const evidence = { draft: Pack.parse(draft), trace: { parameters: declared }, speech };
  return { evidence, proposal: readJson(exchange.reply.text, Proposal).value };
}

const [note, tally] = [recorded('note'), recorded('tally')];
const compiled = ({ evidence, proposal }, changes = {}) =>
  Pack.parse(
    annotate(evidence.draft, Proposal.parse({ ...proposal, ...changes }), {
      calls: [],
      narration: 'a'.repeat(64),
    }),
  );

const covering = (...stretches) => ({
  episodes: [
    {
      ...note.proposal.episodes[0],
      intents: stretches.map(([firstStep, lastStep]) => ({
        firstStep,
        lastStep,
        intent: 'Do.',
        basis: 'observed',
      })),
    },
  ],
});
const detour = (from, to) => ({ failures: [], detours: [{ ...note.proposal.detours[0], from, to }] });
const judging = (...stretches) => ({
  judgements: stretches.map(([firstStep, lastStep]) => ({
    ...tally.proposal.judgements[0],
    firstStep,
    lastStep,
  })),
});

test('a task with no judgement keeps every step as it was', () => {
  expect(faultsIn(note.proposal, note.evidence)).toEqual([]);
  const pack = compiled(note);
  expect([pack.transitions, pack.verifiers, judgementsIn(pack)]).toEqual([
    note.evidence.draft.transitions,
    note.evidence.draft.verifiers,
    [],
  ]);
  expect(pack.states['file-exists'].terminal).toBe('failure');
});

test('a count becomes a goal, and a renamed parameter is renamed everywhere', () => {
  expect(faultsIn(tally.proposal, tally.evidence)).toEqual([]);
  const pack = compiled(tally);
  expect(pack.goals).toMatchObject([{ from: 'after-1', to: 'after-2', steps: ['step-2'], commits: false }]);
  expect(judgementsIn(pack)).toEqual(['step-2', 'goal-1']);
  expect(Object.keys(pack.parameters)).toEqual(['total_line']);
  expect(JSON.stringify(pack.verifiers)).toContain('${total_line}');
  expect(pack.notes.at(-1)).toMatch(/step-2 needs judgement, and a verifier/);
  expect(pack.interpretation.narration.claims.map(({ verdict }) => verdict)).toEqual([
    'supported',
    'supported',
    'rejected',
  ]);
});

test('a later compile cannot take a judgement away', () => {
  const extended = { proposal: tally.proposal, evidence: { draft: compiled(tally) } };
  const none = { parameters: [], failures: [], detours: [] };
  expect(judgementsIn(compiled(extended, { ...none, judgements: [] }))).toEqual(['step-2', 'goal-1']);
  expect(judgementsIn(compiled(extended, none))).toEqual(['step-2', 'goal-1']);
});

test('whatever else a reply holds is ignored, and a commit can only be added', () => {
  const weakened = note.evidence.draft.transitions.map((step) => ({ ...step, commits: false, effects: [] }));
  const pack = compiled(note, {
    transitions: weakened,
    verifiers: [],
    alsoCommits: [{ step: 2, why: 'It saves.' }],
  });
  expect(pack.transitions).toEqual(
    note.evidence.draft.transitions.map((step, index) => ({ ...step, commits: index % 2 === 1 })),
  );
  expect(pack.verifiers).toEqual(note.evidence.draft.verifiers);
});

test.each([
  [note, covering([1, 1], [3, 4]), /from step 2/],
  [note, covering([1, 3]), /last step is 4/],
  [note, { uncertainties: [{ doubt: 'Hm.', steps: [0] }] }, /no step 0/],
  [note, judging([1, 2], [2, 3]), /overlaps/],
  [note, detour('after-3', 'done'), /crosses a commit/],
  [note, { ...detour('after-3', 'start'), alsoCommits: [{ step: 1, why: 'It sends.' }] }, /crosses a commit/],
  [note, detour('after-1', 'nowhere'), /must end in a state/],
  [note, detour('done', 'start'), /must start in a state/],
  [note, { detours: [] }, /no detour leads/],
  [note, { failures: [{ id: 'done', description: 'Bad.' }], detours: [] }, /not a new id/],
  [note, { parameters: [{ name: 'file', description: 'It.', renameTo: 'path' }] }, /keeps its name/],
  [note, { parameters: [{ name: 'folder', description: 'It.' }] }, /cannot add one/],
  [note, { instruction: 'Save ${title}.' }, /\$\{title\} is not a parameter/],
  [note, { claims: tally.proposal.claims }, /narration does not say/],
  [tally, { claims: [{ ...tally.proposal.claims[0], quote: 'always delete it' }] }, /narration does not say/],
  [tally, { claims: [] }, /no claim from the narration/],
])('faults case %#', ({ proposal, evidence }, changes, fault) => {
  expect(faultsIn({ ...proposal, ...changes }, evidence).join('\n')).toMatch(fault);
});

test('intents pass exactly when they cover each step once, in order', () =>
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.integer({ min: 0, max: 5 }), fc.integer({ min: -1, max: 3 })), {
        minLength: 1,
        maxLength: 3,
      }),
      (pairs) => {
        const covered = pairs.flatMap(([first, more]) =>
          more < 0 ? [NaN] : Array.from({ length: more + 1 }, (_, index) => first + index),
        );
        const faults = faultsIn(
          { ...note.proposal, ...covering(...pairs.map(([first, more]) => [first, first + more])) },
          note.evidence,
        );
        expect(faults.length === 0).toBe(covered.join() === '1,2,3,4');
      },
    ),
    { seed: 6, numRuns: 1000 },
  ));
