import type { Situation } from '../../../artifacts-schema/harness.ts';

const step = { id: 'step-2', summary: 'Click the push button "Save"', commits: true };
const button = { role: 'push button', name: 'Save', states: ['enabled'], at: [320, 240] as [number, number] };
const window = { title: 'Notes', kind: 'main', taught: false, focused: false, controls: [button] };

/** It is also shown to the Engineer, as an example of what `decide` is given. */
export const midTask: Situation = {
  task: {
    instruction: 'Save the note.',
    values: {},
    actionKinds: ['click', 'key', 'type'],
    horizon: 8,
    solo: true,
  },
  need: { kind: 'goal', goal: 'Save the note.', done: 'It is saved.', commits: true, shownOnce: [] },
  ...{
    done: [],
    ahead: [],
    committed: [],
    rules: [],
    detours: [],
    screen: 'b',
    hasStrongModel: false,
    computerUse: false,
  },
  turns: [{ screen: 'a', ending: 'worked', said: 'Open the dialog.', did: ['Press Ctrl+S'] }],
  windows: [{ ...window, title: 'Save As', kind: 'dialog', focused: true }, window],
};

/** A promoted harness also serves taught packs, which no rollout exercises. */
export const smokeSituations: Situation[] = [
  midTask,
  { ...midTask, turns: [], windows: [], computerUse: true },
  {
    ...midTask,
    task: { ...midTask.task, solo: false },
    need: { kind: 'recovery', step, reason: 'A window is in the way.' },
    ...{ ahead: [step], hasStrongModel: true },
  },
];
