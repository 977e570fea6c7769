import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type StudyHome, withStudyHome } from '../stage/study-home.ts';
import { atMost, type Figure, rate } from './figure.ts';
import { growthDuring } from './growth.ts';

// Each episode's reset, agent and check is a program that does next to nothing, so what is measured is ours.

const [taskCount, conditionCount] = [25, 4];

async function trial({ stage, folder, plan }: StudyHome): Promise<Figure[]> {
  const tally = join(folder, 'tally');
  writeFileSync(tally, '');
  const agent = { argv: ['sh', '-c', 'printf . >> tally'] };
  const run = await plan({
    repetitions: Math.ceil(Number(process.env.BENCH_EPISODES ?? 400) / (taskCount * conditionCount)),
    reset: { type: 'command', argv: ['true'] },
    check: { argv: ['true'] },
    conditions: Array.from({ length: conditionCount }, (_, at) => ({
      id: `c${at}`,
      runtime_mode: 'external',
      agent,
    })),
    tasks: Array.from({ length: taskCount }, (_, at) => ({ id: `t${at}` })),
  });
  const done = () => statSync(tally).size;
  const { result, figures } = await growthDuring(stage, { item: 'episode', done }, run);
  const { passed, scheduled } = result.counts;
  return [
    rate('passed', passed, scheduled, 100),
    atMost('agents started twice', done() - scheduled, 0, ''),
    ...figures,
  ];
}

export default (): Promise<Figure[]> => withStudyHome(trial);
