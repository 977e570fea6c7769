import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from '@jest/globals';
import { bindValues } from '../../activities/compile/binding.ts';
import { deriveVerifiers } from '../../activities/verify/derive.ts';
import { judgeData, takeBaseline } from '../../activities/verify/judge.ts';
import { verifyOperations } from '../../artifacts-schema/operations/verify.ts';
import { Verifier } from '../../artifacts-schema/verifier.ts';
import { WatchedChange } from '../../artifacts-schema/watch.ts';
import { verifyHandlers } from '../../targets/verify/handlers.ts';
import { startWatching } from '../../targets/verify/watch.ts';

const { DatabaseSync } = process.getBuiltinModule('node:sqlite');
const root = mkdtempSync(join(tmpdir(), 'reprise-verify-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export function write(folder, name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
}

/** The files are dated yesterday, since a test writes again sooner than a file system's clock ticks. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(root, 'case-'));
  const yesterday = new Date(Date.now() - 86_400_000);
  for (const [name, content] of Object.entries(files)) {
    write(folder, name, content);
    utimesSync(join(folder, name), yesterday, yesterday);
  }
  return folder;
}

export function openDatabase(path) {
  const database = new DatabaseSync(path);
  database.exec('PRAGMA synchronous = OFF');
  return database;
}

export function execute(path, sql) {
  const database = openDatabase(path);
  database.exec(sql);
  database.close();
}

export const call = (name, request, { signal = new AbortController().signal } = {}) =>
  verifyHandlers[name](verifyOperations[name].request.parse(request), { signal, emit() {} });

export async function teach(paths, values, demonstrate, secrets = []) {
  const watcher = await startWatching([paths].flat());
  await demonstrate(values);
  const changes = WatchedChange.array().parse(await watcher.changes(secrets));
  const questions = [];
  const bind = (text) => bindValues(text, values, (doubt) => void questions.push(doubt));
  const { verifiers, notes } = deriveVerifiers(changes, bind, values);
  return { verifiers: Verifier.array().parse(verifiers), notes: notes.join('\n'), changes, questions };
}

/** Takes the baseline, acts, and judges. It looks once unless `waitMs` is given. */
export async function run(verifiers, values, act, { secrets = [], waitMs = 0 } = {}) {
  const verification = { verifiers: [verifiers].flat(), context: { values, secrets } };
  const { baseline, status, reason } = await takeBaseline(call, verification);
  if (status === 'halted') return { verdict: status, reason };
  await act(values);
  return { ...(await judgeData(call, { ...verification, baseline, waitMs })), baseline };
}

export const verdictOf = async (...given) => (await run(...given)).verdict;
