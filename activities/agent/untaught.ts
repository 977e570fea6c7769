import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Platform, WindowInfo } from '../../artifacts-schema/screen.ts';
import { literal } from '../../artifacts-schema/template.ts';

/** The focus says nothing of what is meant, since it is in the terminal that gave the command. */
function chooseWindow(stack: WindowInfo[], words = ''): WindowInfo {
  const main = stack.filter(({ kind }) => kind === 'main');
  const [only, another] = main.filter(({ title }) => title.toLowerCase().includes(words.toLowerCase()));
  if (only && !another) return only;
  const titles = main.map(({ title }) => `\n  ${title}`).join('');
  throw new UsageError(
    `Name the one window to work in with --window and part of its title. These are open:${titles || ' none.'}`,
  );
}

/** A pack of one goal, which bounds a model to one window and what that opens. It contains no commit. */
export function untaughtPack(
  instruction: string,
  platform: Platform,
  stack: WindowInfo[],
  words?: string,
): Pack {
  const { application, kind, title } = chooseWindow(stack, words);
  const goal = {
    goal: literal(instruction),
    done: 'The screen shows that all of this has been done.',
    commits: false,
    steps: ['goal'],
  };
  return {
    ...{
      format: 'reprise.pack',
      version: 1,
      name: 'no-pack',
      instruction,
      platform,
      traces: [],
      parameters: {},
    },
    actionKinds: ['click', 'key', 'type', 'scroll'],
    windows: { main: { application, kind, titles: [literal(title)], origin: 'start' } },
    routines: { launch: {} },
    start: 'start',
    states: { start: {}, done: { terminal: 'success' } },
    goals: [{ kind: 'goal', id: 'goal', from: 'start', to: 'done', ...goal }],
    ...{ transitions: [], verifiers: [], questions: [], notes: [] },
  };
}
