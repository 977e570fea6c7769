import type { Control, Situation, StepOutline, Turn } from '../../../artifacts-schema/harness.ts';

// However long the run, no list grows past these.
const most = { steps: 6, commits: 12, turns: 4, windows: 4, controls: 120, values: 40, characters: 300 };

const cut = (text: string, length = most.characters) =>
  text.length > length ? `${text.slice(0, length)}…` : text;
const quote = (text: string) => JSON.stringify(cut(text));

const section = (heading: string, lines: string[]) =>
  lines.length > 0 ? [`## ${heading}\n${lines.join('\n')}`] : [];

const first = (lines: string[], count: number) =>
  lines.length > count ? [...lines.slice(0, count), `(and ${lines.length - count} more)`] : lines;
const last = (lines: string[], count: number) =>
  lines.length > count ? [`(${lines.length - count} earlier)`, ...lines.slice(-count)] : lines;

const stepLine = ({ id, summary, commits }: StepOutline) =>
  `- ${id}: ${summary}${commits ? ' (commits)' : ''}`;

function controlLine({ role, name, value, states, at }: Control): string {
  const marks = [
    ...(states.includes('enabled') ? [] : ['disabled']),
    ...states.filter((state) => /focused|checked|selected/.test(state)),
    ...(states.includes('multiline') && states.includes('editable') ? ['text area'] : []),
  ];
  return [`- ${role}`, name && quote(name), value && `holds ${quote(value)}`, `at ${at.join(',')}`, ...marks]
    .filter(Boolean)
    .join(' ');
}

function turnLine({ said, did, setback, ending }: Turn): string {
  const parts = [
    `- ${ending === 'failed' ? 'No usable reply' : 'Reason'}: ${quote(said)}`,
    ...did.map((action) => `  Done: ${cut(action)}`),
  ];
  return [
    ...parts,
    ...(setback ? [`  Failed: ${JSON.stringify(cut(setback, 600))}`] : []),
    ...(ending === 'gave up' ? ['  Gave up.'] : []),
  ].join('\n');
}

function needLines({ need }: Situation): string[] {
  if (need.kind === 'recovery')
    return [
      ...(need.step ? ['The step that failed:', stepLine(need.step)] : []),
      `Why, in words that may quote the screen: ${JSON.stringify(cut(need.reason, 800))}`,
    ];
  const shown =
    need.shownOnce.length > 0
      ? ['How a person did it once, when the right choice may have been another:']
      : [];
  return [
    need.goal,
    `It is reached when: ${need.done}`,
    ...shown,
    ...first(need.shownOnce.map(stepLine), 2 * most.steps),
  ];
}

/** The same for every call of a run, with the values last since only they differ between runs. */
export const stableOf = ({ task, computerUse }: Situation): string =>
  [
    ...section('Task', [
      cut(task.instruction, 2000),
      ...(Object.keys(task.values).length > 0
        ? ["If that names other values than this run's, use this run's."]
        : []),
      `Actions allowed: ${['click', 'key', 'type', 'scroll', 'hover', 'drag'].filter((kind) => task.actionKinds.includes(kind)).join(', ')}${computerUse || task.solo ? '' : ', and in a recovery retarget'}.`,
    ]),
    ...section('Guidance in brief', task.guidanceSummary ? [task.guidanceSummary] : []),
    ...section(
      "This run's values",
      first(
        Object.entries(task.values).map(([name, value]) => `- ${name}: ${quote(value)}`),
        most.values,
      ),
    ),
  ].join('\n\n');

export const contextOf = (situation: Situation): string =>
  [
    ...section(situation.need.kind.toUpperCase(), needLines(situation)),
    ...section('Guidance for this point', [
      ...situation.rules.map(
        ({ when, prefer, avoid }) => `- When: ${when} Do: ${prefer}${avoid ? ` Avoid: ${avoid}` : ''}`,
      ),
      ...situation.detours.map(({ when, advice }) => `- When: ${when} Do: ${advice}`),
    ]),
    ...section('Taught steps already done', last(situation.done.map(stepLine), most.steps)),
    ...section(
      'Taught steps not yet done, which Reprise takes itself',
      first(situation.ahead.map(stepLine), most.steps),
    ),
    ...section(
      'Committed, and never to be repeated',
      last(
        situation.committed.map((commit) => `- ${cut(commit)}`),
        most.commits,
      ),
    ),
    ...section(
      'Earlier tries at this point',
      last(situation.turns.filter(({ ending }) => ending !== 'passing').map(turnLine), most.turns),
    ),
    ...situation.windows
      .slice(0, most.windows)
      .flatMap(({ title, kind, taught, focused, controls }, index) =>
        section(
          `Window ${index + 1} from the top: ${quote(title)} (${[kind, ...(situation.task.solo ? [] : [taught ? 'taught' : 'not taught']), ...(focused ? ['focused'] : [])].join(', ')})`,
          controls.length > 0
            ? first(controls.map(controlLine), most.controls)
            : ['It reports no controls. Go by the picture.'],
        ),
      ),
  ].join('\n\n');
