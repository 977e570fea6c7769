import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { pacing } from '../../scripts/stage/pacing.ts';
import { familyTask } from '../arena/runner.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { speechEnv, startMicrophone } from '../support/speech.ts';
import { until } from '../support/until.ts';

const patienceMs = 600_000;
const reprise = temporaryReprise(speechEnv);
const documents = join(reprise.home, 'sandboxes/default/transient/machine/home/Documents');
const microphone = await startMicrophone(reprise.folder);
afterAll(() => microphone.stop().then(reprise.remove), 60_000);

test(
  "a task's recording opens the microphone between READY and GO, and keeps what was said",
  async () => {
    const task = ['--task', familyTask('create-folder', 'D0'), '--target', 'sandbox'];
    const { child, output, ended } = reprise.start(
      ['--json', 'record', 'folder', ...task, '--paced', '--narrate', '--language', 'en'],
      { env: microphone.env },
    );
    await until(() => /^Recording/m.test(output.stderr) || child.exitCode !== null, 'GO', patienceMs);
    expect(output.stderr).toMatch(/^READY create-folder-D0: [^]*^The microphone is open\.\nGO\nRecording/m);

    const caughtUp = pacing(child);
    async function send(title: RegExp, ...words: string[]) {
      const windows = async () => (await reprise.ok(['windows', '--target', 'sandbox'])).windows;
      await until(async () => (await windows()).some((window) => window.focused && title.test(window.title)));
      await caughtUp();
      await reprise.ok(['sandbox', 'exec', '--', 'xdotool', ...words]);
    }
    await send(/^Documents/, 'key', 'ctrl+shift+n');
    await microphone.say('First I go to the end of the document.');
    await send(/^Creating/, 'type', 'Invoices');
    await send(/^Creating/, 'key', 'Return');
    await until(() => existsSync(join(documents, 'Invoices')));
    await send(/^Documents/, 'key', 'F8');

    const { code, stdout } = await ended;
    expect([code, JSON.stringify(JSON.parse(stdout).narration.segments)]).toEqual([
      0,
      expect.stringMatching(/go to the end/i),
    ]);
  },
  patienceMs,
);
