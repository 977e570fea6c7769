import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Stage } from '../../scripts/stage/stage.ts';
import { openMousepad, teachNote } from '../../scripts/stage/mousepad.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { startSshd } from '../support/sshd.ts';
import { until } from '../support/until.ts';

let reprise, sshd, stage, notes, target;

beforeAll(async () => {
  sshd = await startSshd();
  reprise = temporaryReprise({ HOME: sshd.env.HOME });
  notes = join(reprise.folder, 'notes');
  mkdirSync(notes);
  stage = new Stage('far', reprise.env);
  await stage.open();
  target = ['--target', `${sshd.url}?display=${stage.desktopEnv.DISPLAY}`];
});
afterAll(async () => {
  await reprise.remove();
  sshd.stop();
});

test('lists monitors, and will not switch when no run is driving', async () => {
  expect((await reprise.ok(['monitors', ...target])).monitors).toMatchObject([{ bounds: { width: 1920 } }]);
  expect(await reprise.run(['monitors', '--select', '1', ...target])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/No run/),
  });
});

test('prints the line that confines a public key, and refuses a private one', async () => {
  const key = join(sshd.ssh, 'id_ed25519');
  expect((await reprise.run(['confine', `${key}.pub`, ...target])).stdout).toMatch(
    /^restrict,command=".+" ssh-ed25519 \S+ test\n$/,
  );
  expect(await reprise.run(['confine', key])).toMatchObject({ code: 2, stdout: '' });
});

test('records and runs over SSH, goes on after a cut, and anchors its audit log', async () => {
  await teachNote(
    Object.assign(new Stage('far', reprise.env), { target: target[1], desktopEnv: stage.desktopEnv }),
    'note',
    notes,
  );
  const close = await openMousepad(stage);
  const note = 'Sent from afar. '.repeat(20).trim();
  const running = reprise.json(['run', 'note', '--set', `note=${note}`, '--set', 'file=far.txt', ...target]);
  await until(() => stage.xdotool('search', '--name', '^\\*Untitled'));
  sshd.cut();
  const { json: receipt, stderr } = await running;
  expect({ ...receipt, stderr }).toMatchObject({ outcome: 'verified' });
  expect(readFileSync(join(notes, 'far.txt'), 'utf8')).toBe(note);
  await close();

  const { folder, anchored } = await reprise.ok(['audit', receipt.runId, ...target]);
  expect(anchored).toBeGreaterThan(1);
  expect(await reprise.run(['audit', 'no-such-run', ...target])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/No run/),
  });
  const logs = readdirSync(folder).map((name) => join(folder, name));
  expect(logs.map((log) => readFileSync(log, 'utf8')).join()).not.toMatch(/afar|far\.txt/);

  for (const log of logs) writeFileSync(log, readFileSync(log, 'utf8').replace(/\n.*/s, '\n'));
  expect(await reprise.json(['audit', ...target])).toMatchObject({ code: 1, json: { intact: false } });
});

test('F9 stops the typing while Temporal does not answer, and the run ends as canceled', async () => {
  const close = await openMousepad(stage);
  const values = ['--set', `note=${'A long note. '.repeat(3000).trim()}`, '--set', 'file=never.txt'];
  const running = reprise.json(['run', 'note', ...values, '--target', stage.target]);
  const { temporal } = await reprise.ok(['status']);
  await until(() => stage.xdotool('search', '--name', '^\\*Untitled'));
  process.kill(temporal.pid, 'SIGSTOP');
  try {
    await stage.xdotool('key', 'F9');
    const leases = join(stage.desktopEnv.REPRISE_DESKTOP_STATE, 'leases');
    await until(() => readdirSync(leases).some((name) => name.endsWith('.stopped')));
  } finally {
    process.kill(temporal.pid, 'SIGCONT');
  }
  expect(await running).toMatchObject({
    code: 4,
    json: { outcome: 'canceled', reason: expect.stringMatching(/F9/) },
  });
  expect(existsSync(join(notes, 'never.txt'))).toBe(false);
  await close();
});
