import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Platform, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { WindowEvidence } from '../../artifacts-schema/target.ts';
import { literal } from '../../artifacts-schema/template.ts';

/** The focus says nothing of what is meant, since it is in the terminal that gave the command. */
export function windowNamed(stack: WindowInfo[], words = ''): WindowEvidence {
  const main = stack.filter(({ kind }) => kind === 'main');
  const [only, another] = main.filter(({ title }) => title.toLowerCase().includes(words.toLowerCase()));
  if (only && !another)
    return { application: only.application, kind: 'main', titles: [literal(only.title)], origin: 'start' };
  const titles = main.map(({ title }) => `\n  ${title}`).join('');
  throw new UsageError(
    `Name the one window to work in with --window and part of its title. These are open:${titles || ' none.'}`,
  );
}

/** A pack of one goal. It contains no commit. */
export function untaughtPack(instruction: string, platform: Platform, windows: Pack['windows']): Pack {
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
    actionKinds: ['click', 'key', 'type', 'scroll', 'hover', 'drag'],
    windows,
    routines: { launch: {} },
    start: 'start',
    states: { start: {}, done: { terminal: 'success' } },
    goals: [{ kind: 'goal', id: 'goal', from: 'start', to: 'done', ...goal }],
    ...{ transitions: [], verifiers: [], questions: [], notes: [] },
  };
}
