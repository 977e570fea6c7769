import { setTimeout as pause } from 'node:timers/promises';
import { centreOf, offsetBy, type Point } from '../../artifacts-schema/geometry.ts';
import type { ScriptStep } from '../../artifacts-schema/task-family.ts';
import { fill, matches, type Values } from '../../artifacts-schema/template.ts';
import type { AgentConnection } from '../../targets/client/connect-agent.ts';
import type { Machine } from '../../targets/client/machine.ts';
import { findText } from '../../targets/perception/find-text.ts';
import { decodePng } from '../../targets/perception/pixels.ts';
import { failureOf } from './commands.ts';
import type { Script } from './family.ts';

export type Player = {
  machine: Machine;
  agent: Pick<AgentConnection, 'call'>;
  signal?: AbortSignal;
  /** Given while a recorder listens for it. */
  readKey?: string;
};

const patienceMs = 60_000;

async function see<T>({ signal }: Player, what: string, look: () => Promise<T | undefined>): Promise<T> {
  for (
    const deadline = Date.now() + patienceMs;
    Date.now() < deadline;
    await pause(50, undefined, { signal })
  ) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`The script waited in vain for ${what}.`);
}

async function placeOf({ agent }: Player, text: string): Promise<Point | undefined> {
  const window = (await agent.call('windows', {})).find(({ kind, focused }) => focused || kind === 'popup');
  if (!window) return undefined;
  const { png, area } = await agent.call('capture', { area: window.bounds });
  const { matches: sure, unsure } = await findText(await decodePng(png), text);
  const [lowest] = (sure.length > 0 ? sure : unsure).toSorted((a, b) => b.y - a.y);
  return lowest && centreOf(offsetBy(lowest, area));
}

async function isInFront({ agent, machine }: Player, pattern: string, values: Values): Promise<boolean> {
  const windows = await agent.call('windows', {});
  const fitting = windows.filter(({ title }) => matches(pattern, values, title));
  // A window manager can leave the focus nowhere when a progress window comes and goes at once.
  if (fitting[0] && !windows.some(({ focused }) => focused))
    await machine.activateWindow({ name: fitting[0].title, strict: true, byClass: false });
  return fitting.some(({ focused }) => focused);
}

/** The agent did not send this input, so the recorder takes it for a person's. */
export async function sendInput(
  { machine, agent, signal }: Player,
  ...words: (string | number)[]
): Promise<void> {
  signal?.throwIfAborted();
  const command = ['xdotool', ...words.map(String)];
  const ran = await machine.run({ command });
  if (ran.code !== 0) throw new Error(failureOf({ command }, ran));
  await agent.call('catchUpRecording', {});
}

/** xdotool lends a key to a character that the layout lacks, and takes it back before a busy application looks. */
async function typeText(player: Player, text: string): Promise<void> {
  for (const part of text.match(/\p{ASCII}+|\P{ASCII}/gu) ?? [])
    await sendInput(player, 'type', '--delay', /\p{ASCII}/u.test(part) ? 12 : 2000, '--', part);
}

async function playStep(player: Player, step: ScriptStep, values: Values): Promise<void> {
  if ('press' in step) return sendInput(player, 'key', step.press);
  if ('type' in step) return typeText(player, fill(step.type, values));
  if ('window' in step) {
    await see(player, `a window named "${step.window}"`, () => isInFront(player, step.window, values));
    await player.agent.call('catchUpRecording', {});
    return;
  }
  const text = fill('read' in step ? step.from : step.click, values);
  const { x, y } = await see(player, `the text "${text}"`, () => placeOf(player, text));
  await sendInput(player, 'mousemove', x, y);
  if ('read' in step)
    return player.readKey === undefined ? undefined : sendInput(player, 'key', player.readKey);
  await sendInput(player, 'click', '--repeat', step.times, '--delay', 60, 1);
}

export async function playScript(
  player: Player,
  { steps, values }: Pick<Script, 'steps' | 'values'>,
): Promise<void> {
  for (const step of steps) await playStep(player, step, values);
}
