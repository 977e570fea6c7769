/** Each of `tries` replaces some text, and is handed in once the one before has been sent back. */
export type Edit = { summary: string; tries: [path: string, old: string, text: string][] };

export type Script = {
  card: string;
  edits: Edit[];
  /** What a run shows if its agent dealt with the dialog. */
  confirmation: RegExp;
};

function nth<T>(items: T[], index: number): T {
  const item = items.at(index);
  if (item === undefined) throw new Error('The script has run out.');
  return item;
}

const runsIn = (text: string) => text.split(/^## Run /m).slice(1);
const stepsIn = (run: string) => run.split(/^(?=Step \d+ \()/m).slice(1);

function analyst(text: string) {
  const findings = runsIn(text).flatMap((run, index) => {
    const steps = stepsIn(run);
    if (!/^\d+, which scored 0\n/.test(run) || !steps.at(-1)?.includes('(done')) return [];
    return {
      ...{
        run: index + 1,
        decisiveStep: steps.length,
        outcome: 'changed_not_committed',
        noticed: 'declared_done',
      },
      ...{ did: 'It said that it was done.', machine: 'A dialog was still open.' },
      mechanism: 'What the dialog held was never confirmed.',
      quotes: [`Step ${steps.length} (done`],
    };
  });
  return { moreFrames: [], findings };
}

function clusterer(text: string) {
  const mode = {
    ...{ label: 'Done with a dialog open', mechanism: 'It ends before it confirms.' },
    ...{ membershipTest: 'Is a dialog open at the end?', behavioralTarget: 'Confirm the dialog first.' },
    members: [...text.matchAll(/^Finding (\d+)\./gm)].map(([, number]) => Number(number)),
  };
  return { modes: [mode] };
}

function engineer(text: string, { card, edits }: Script) {
  const number = Number(/^## Attempt (\d+)/m.exec(text)?.[1]);
  const { summary, tries } = nth(edits, number - 1);
  const replace = ([path, old, replacement]: Edit['tries'][number]) => ({
    tool: 'replace',
    path,
    old,
    text: replacement,
  });
  if (text.includes('Nothing is proposed yet')) {
    const [path, anchor] = nth(tries, 0);
    const prediction = {
      statement: 'It confirms an open dialog before it ends.',
      observableTest: 'A step presses Enter in the dialog.',
      tasks: /^- Tasks: (.*)/m.exec(text)?.[1]?.split(', ').slice(0, 2),
    };
    const response = 'This one changes something else than that attempt did.';
    const proposal = {
      ...{ targets: ['lead-1'], locations: [{ path, anchor }], kind: 'control_flow', summary },
      ...{ genericity: 'It names no task.', predictions: [prediction] },
      priorAttempts: edits.slice(0, number - 1).map((_, index) => ({ attempt: index + 1, response })),
    };
    return {
      thought: summary,
      calls: [
        { tool: 'read', path },
        { tool: 'propose', proposal },
      ],
    };
  }
  const sentBack = text.match(/^Failed: L[01]:/gm)?.length ?? 0;
  const calls = [
    replace(nth(tries, sentBack)),
    { tool: 'write', path: card, text: `# Card\n\n${summary}\n` },
  ];
  return { thought: summary, calls: [...calls, { tool: 'finish', report: summary }] };
}

function validator(text: string, { confirmation }: Script) {
  const runs = runsIn(text).map((run, index) => {
    const steps = stepsIn(run);
    const held = steps.findIndex((step) => confirmation.test(step)) + 1;
    const step = held || steps.length;
    return {
      run: index + 1,
      assessment: held ? 'held' : 'violated',
      step,
      quote: `Step ${step} (`,
      claim: 'See the step.',
    };
  });
  return { runs, summary: 'Each run was searched for the confirmation.' };
}

const roles = {
  'Evidence Analyst': analyst,
  'Cross-task Clusterer': clusterer,
  'Harness Engineer': engineer,
  Validator: validator,
};

/** Answers as each of the four roles, from the prompt alone. Nothing for any other prompt. */
export function roleReply(text: string, script: Script): object | undefined {
  const [, answer] = Object.entries(roles).find(([role]) => text.includes(`You are the ${role}.`)) ?? [];
  return answer?.(text, script);
}
