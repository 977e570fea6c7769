import { setTimeout as delay } from 'node:timers/promises';
import type { AgentSetup } from '../../../artifacts-schema/agent.ts';
import { messageOf } from '../../../artifacts-schema/errors.ts';
import { secretVariable } from '../../../artifacts-schema/secrets.ts';
import { parametersOfType } from '../../run/values.ts';
import type { Sitting } from './sitting.ts';

// Nothing announces that a command has brought its keys.
const askAgainMs = 250;

async function provideKeys({ lab, id, caller }: Sitting, agent?: AgentSetup): Promise<void> {
  for (const setup of [agent?.run, agent?.recovery, agent?.strong].filter((model) => model !== undefined)) {
    await lab.models.provideAgain(id, setup, caller);
    await lab.models.open(id, setup);
  }
}

/** Gives the episode's run its keys and secrets. Throws, naming one that the worker lacks. */
export async function provide(sitting: Sitting): Promise<void> {
  const { lab, id, caller, spec } = sitting;
  const { player } = spec;
  const secretIn = (variable: string) => {
    const value = caller.secrets[variable] ?? caller.environment[variable];
    if (!value) throw new Error(`The worker does not have ${variable}.`);
    return value;
  };
  if (player.kind === 'command') return player.secrets.forEach(secretIn);
  await provideKeys(sitting, player.agent);
  const names = parametersOfType(await lab.records.pack(player.revision), 'secret');
  const secrets = Object.fromEntries(names.map((name) => [name, secretIn(secretVariable(name))]));
  lab.provisions.set(id, { secrets, environment: { ...caller.environment, ...spec.drift?.environment } });
}

/** Waits for a command to bring what a restarted worker lacks. When nobody will, it says what that is. */
export async function awaitProvisions(sitting: Sitting): Promise<string | undefined> {
  const { lab, evaluation, signal } = sitting;
  for (let waited = false; ; waited = true) {
    const lack = await provide(sitting).then(() => undefined, messageOf);
    if (lack === undefined && waited) await lab.evaluations.note(evaluation.id, undefined);
    if (lack === undefined || evaluation.plan.unattended) return lack;
    await lab.evaluations.note(
      evaluation.id,
      `${lack} Run "reprise resume ${evaluation.id}" where it is set.`,
    );
    await delay(askAgainMs, undefined, { signal });
  }
}
