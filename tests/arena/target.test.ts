import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { attemptsIn, writeIn } from '../evaluate/support.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { startVm } from './vm.ts';

const family = join(import.meta.dirname, '../../studies/families/save-note');
const taskFile = (variant: string) => join(family, `save-note-${variant}.json`);
const taskOf = (variant: string) => JSON.parse(readFileSync(taskFile(variant), 'utf8'));

let vm, reprise;
const there = (...args: string[]) => reprise.ok([...args, '--target', vm.target]);

beforeAll(async () => {
  vm = await startVm();
  reprise = temporaryReprise();
  await there('record', 'save-note', '--task', taskFile('D0'), '--scripted');
  await reprise.ok(['compile', 'save-note']);
  await reprise.ok(['confirm', 'save-note']);
}, 240_000);
afterAll(async () => {
  await reprise?.remove();
  await vm?.stop();
}, 60_000);

test('sets a held-out task up in a VM that was reverted, runs the pack that was recorded there, and scores it', async () => {
  await vm.revert();
  const suite = writeIn(reprise.folder, 'notes.yaml', {
    id: 'notes',
    cases: [{ id: 'note', task: taskFile('E1') }],
  });
  const { run_dir } = await there('eval', suite);
  expect(attemptsIn(run_dir)).toMatchObject([{ outcome: 'verified' }]);
  const { note, file } = taskOf('E1').reprise.parameters;
  expect(readFileSync(vm.pathOf('Documents', file), 'utf8').trimEnd()).toBe(note);
}, 240_000);
