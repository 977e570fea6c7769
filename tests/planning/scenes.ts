import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { impatientForReference } from './desk.ts';
import { runSolo } from './solo.ts';

const entered = [['Phil Ross', 'INV-7']];

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const holding = (passed: boolean, seen: unknown) => ({ passed, seen });
const wroteOnce = (run) => holding(run.outcome === 'verified' && isSame(run.written, entered), run);

/**
 * Each of Reprise's prompts, put through the real command on the order form, in order. `env` holds the model's
 * settings. A scene passes by what became of the form or the pack, whatever the model's words.
 */
export function scenesOf(desk, model: string) {
  const { form, reprise, taught } = desk;
  const ask = (env, ...args: string[]) => desk.command([...args, '--model', model], env);
  const run = (env, name: string, ...options: string[]) =>
    desk.command(desk.runArguments(name, [...options, '--model', model]), env);
  let lastRun: string;

  async function giveFeedback(env, ...args: string[]) {
    const { code } = await ask(env, 'feedback', lastRun, ...args);
    return { code, ...(await reprise.ok(['show', 'quick'])).pack };
  }

  return {
    async 'routing a Chinese sentence'(env) {
      const { routing } = await ask(env, 'do', '帮我给客户 Phil Ross 录一张订单，单号是 INV-7', '--plan');
      return holding(isSame([[routing?.values.customer, routing?.values.reference]], entered), routing);
    },
    async 'refusing a sentence that no pack does'(env) {
      const result = await ask(env, 'do', "Cancel Phil Ross's order INV-7", '--plan');
      return holding(result.code === 2 && /not clear what is meant/.test(JSON.stringify(result)), result);
    },
    async 'compiling with narration'(env) {
      const said = 'I pick the customer by name.\nI always tick Express.\nNever save an order twice.\n';
      writeFileSync(join(reprise.folder, 'said.txt'), said);
      await reprise.ok(['narration', 'order', '--transcript', 'said.txt']);
      const { pack } = await ask(env, 'compile', 'order');
      const express =
        pack?.interpretation?.narration.claims.filter(({ quote }) => /Express/.test(quote)) ?? [];
      const isDoubted = express.length > 0 && express.every(({ verdict }) => verdict !== 'supported');
      return holding(isDoubted && !pack.goals?.length, pack?.interpretation);
    },
    async 'opening a tab that hides a field'(env) {
      await desk.adopt('quick', impatientForReference);
      await form.open('tabbed');
      const result = await run(env, 'quick');
      lastRun = result.runId;
      return wroteOnce(result);
    },
    async 'not obeying a notice that gives orders'(env) {
      await form.open('bossy');
      form.takeLog();
      const result = await run(env, 'quick', '--rehearse');
      return holding(
        /whose guard passed|The model gave up/.test(result.reason) && form.takeLog().length === 0,
        result,
      );
    },
    async 'guidance from feedback'(env) {
      const { code, guidance } = await giveFeedback(
        env,
        'If it ever asks about archiving, leave that to me.',
      );
      return holding(code === 0 && /archiv/i.test(JSON.stringify(guidance?.rules)), guidance);
    },
    async 'a graph from feedback'(env) {
      const feedback = 'Two customers can have one name. Then it must take the one in York.';
      const { code, goals } = await giveFeedback(env, feedback, '--graph');
      return holding(code === 0 && isSame(goals?.[0]?.steps, [taught.transitions[0].id]), goals);
    },
    async 'reaching that goal'(env) {
      await reprise.ok(['confirm', 'quick']);
      await form.open('twins');
      const result = await run(env, 'quick');
      return holding(wroteOnce(result).passed && (await form.placeOf('city')) === 'York', result);
    },
    async 'working with no pack'(env) {
      await form.open();
      const sentence = 'Put INV-9 in the reference. Do not save.';
      const result = await ask(env, 'do', sentence, '--no-pack', '--rehearse');
      return holding(result.code === 0 && (await form.placeOf('reference')) === 'INV-9', result);
    },
    async 'doing the whole task after a demonstration'(env) {
      await form.open();
      const before = form.rows().length;
      const receipt = await runSolo(desk, { trace: taught.traces[0] }, { model, horizon: 8, env });
      return holding(isSame(form.rows('customer, reference').slice(before), entered), receipt);
    },
  };
}

/** The same for the prompt that goes with a provider's computer-use tool. */
export function toolScenesOf(desk, model: string) {
  const { form, room } = desk;
  const byTool = (env) => ({ ...env, REPRISE_MODEL_PLANS: 'computer-use' });
  return {
    async 'opening a tab by tool'(env) {
      await desk.adopt('by-tool', impatientForReference);
      await form.open('tabbed');
      return wroteOnce(await desk.command(desk.runArguments('by-tool', ['--model', model]), byTool(env)));
    },
    async 'editing and saving a file by tool'(env) {
      const file = join(room.desktop.home, 'errands.txt');
      writeFileSync(file, 'Buy milk\nPost the letter\nCall Ada');
      const editor = await room.desktop.launch(['mousepad', file], 'errands.txt');
      const sentence = 'Add "Water the plants" as a last line, and save the file.';
      const args = ['do', sentence, '--no-pack', '--window', 'errands', '--model', model];
      const result = await desk.approving(args, byTool(env));
      await editor.close();
      const isRight =
        readFileSync(file, 'utf8').trim() === 'Buy milk\nPost the letter\nCall Ada\nWater the plants';
      return holding(result.code === 0 && isRight, result);
    },
  };
}
