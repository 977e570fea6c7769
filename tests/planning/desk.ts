import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { startModelServer } from '../support/model-server.ts';
import { flags, startClassroom } from '../support/teaching.ts';

export const order = { customer: 'Phil Ross', reference: 'INV-7' };

/** Where the prompt's list of controls puts one. */
export function placeIn({ text }, control: string) {
  const line = text.split('\n').find((candidate) => candidate.startsWith(`- ${control}`));
  const [, x, y] = / at (\d+),(\d+)/.exec(line ?? '') ?? [];
  return { x: Number(x), y: Number(y) };
}

export const plan = (next: string, ...actions: object[]) => ({
  json: { reason: 'As scripted.', actions, next },
});

/** A stand-in's answer that clicks one control. */
export const clicking =
  (control: string, expect: string, next = 'resume') =>
  (request) =>
    plan(next, { kind: 'click', at: placeIn(request, control), expect, commits: false });

/** An order form, a pack that was taught on it, and a stand-in model. */
export async function startDesk() {
  const [room, server] = await Promise.all([startClassroom(), startModelServer()]);
  const form = room.orderForm('gtk');
  await form.open();
  const declared = flags('--param', { customer: 'Ada Byron', reference: 'INV-1001' });
  const options = [
    ...declared,
    '--watch',
    form.database,
    '--instruction',
    'Enter order INV-1001 for Ada Byron',
  ];
  const { folder, ...taught } = await room.teach('order', options, async () => {
    await form.click('Ada Byron');
    await form.click('Reference');
    await room.xdotool('type', 'INV-1001');
    await form.click('Save');
    await form.logged(/save/);
  });
  const { reprise } = room;
  const { env } = server;

  /** Confirms the taught pack under a name, with `change` made to it. */
  async function adopt(name: string, change = (_pack) => {}) {
    const pack = { ...structuredClone(taught), name };
    change(pack);
    writeFileSync(join(folder, 'pack.yaml'), stringify(pack));
    await reprise.ok(['import', folder]);
    await reprise.ok(['confirm', name]);
  }

  const runArguments = (name: string, options: string[] = [], values = order) => [
    ...['run', name, ...flags('--set', values), '--model', 'openai/fast', ...options],
  ];

  async function command(args: string[], settings = {}) {
    const before = form.rows().length;
    const { code, json } = await reprise.json(args, { env: { ...env, ...settings } });
    return { ...json, code, written: form.rows('customer, reference').slice(before) };
  }

  /** As `command`, for a person who allows every commit that is held, and counts them. */
  async function approving(args: string[], settings = {}) {
    const before = form.rows().length;
    const running = reprise.start([...args, '--json'], { env: { ...env, ...settings } });
    const approvals = new Map();
    running.child.stderr.on('data', () => {
      for (const [, runId, hash] of running.output.stderr.matchAll(/reprise approve (\S+) (\w+)"/g))
        if (!approvals.has(hash)) approvals.set(hash, reprise.ok(['approve', runId, hash]));
    });
    const { code, stdout } = await running.ended;
    await Promise.all(approvals.values());
    const written = form.rows('customer, reference').slice(before);
    return { ...JSON.parse(stdout), code, written, approvals: approvals.size };
  }

  return {
    ...{ room, server, form, reprise, taught, adopt, runArguments, command, approving },
    run: (...args: Parameters<typeof runArguments>) => command(runArguments(...args)),
    stop: () => Promise.all([room.stop(), server.stop()]),
  };
}

/** A guard that is meant to fail need not be waited for as long as usual. */
export function impatient({ transitions }) {
  for (const step of transitions) if (!step.commits) step.timeoutMs = 1000;
}

/** The same for the click on Reference alone, which is the step that a notice or a tab stops. */
export function impatientForReference({ transitions }) {
  transitions[1].timeoutMs = 2000;
}
