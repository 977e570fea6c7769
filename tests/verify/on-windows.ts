// Runs on the Windows build of Node, and writes what it saw to the file that it is given.
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import koffi from 'koffi';
import { writeResults } from '../../activities/batch/files/write-results.ts';
import { bindValues } from '../../activities/compile/binding.ts';
import { deriveVerifiers } from '../../activities/verify/derive.ts';
import { readDatabase } from '../../targets/verify/database.ts';
import { verifyHandlers } from '../../targets/verify/handlers.ts';
import { startWatching } from '../../targets/verify/watch.ts';

const context = { signal: new AbortController().signal, emit() {} };

async function verdicts(journalMode) {
  const folder = mkdtempSync(join(tmpdir(), 'my notes '));
  const watcher = await startWatching([folder]);
  const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(join(folder, 'notes.db'));
  database.exec(`PRAGMA journal_mode = ${journalMode}; CREATE TABLE notes (text)`);
  const save = ({ path, note }) => {
    writeFileSync(path, `${note}\r\n`);
    database.prepare('INSERT INTO notes VALUES (?)').run(note);
  };
  const shown = { path: join(folder, 'first.txt'), note: 'Call Ada' };
  save(shown);
  const { verifiers } = deriveVerifiers(
    await watcher.changes([]),
    (text) => bindValues(text, shown, () => undefined),
    shown,
  );
  const request = { verifiers, values: { path: join(folder, 'second.txt'), note: 'Phil' }, secrets: [] };
  const { baseline } = await verifyHandlers.baseline(request, context);
  const judge = async () => (await verifyHandlers.judge({ ...request, baseline, waitMs: 0 }, context)).checks;
  const before = await judge();
  save(request.values);
  return [...before, ...(await judge())].map(({ kind, verdict }) => `${kind} ${verdict}`);
}

/** Holds the results file as Excel does: others may read it, but not write to it or replace it. */
async function lockedResults() {
  const kernel = koffi.load('kernel32.dll');
  const open = kernel.func('intptr CreateFileW(str16, uint32, uint32, void*, uint32, uint32, void*)');
  const [readAndWrite, shareRead, openExisting] = [0xc000_0000, 1, 3];
  const folder = mkdtempSync(join(tmpdir(), 'results'));
  const write = async (outcome) => {
    const path = await writeResults(
      join(folder, 'out.csv'),
      [],
      [{ cells: [], outcome, reason: '', outputs: {} }],
    );
    return [basename(path), readFileSync(path, 'utf8').includes(outcome), readdirSync(folder).length];
  };
  await write('pending');
  const handle = open(join(folder, 'out.csv'), readAndWrite, shareRead, null, openExisting, 0, null);
  const whileOpen = await write('verified');
  kernel.func('int CloseHandle(intptr)')(handle);
  return { whileOpen, afterwards: await write('skipped') };
}

const warnings = [];
process.on('warning', ({ message }) => warnings.push(message));
// Node warns only as the module first loads, so the verifier has to be what loads it.
readDatabase(join(tmpdir(), 'absent.db'), () => {});
const seen = {
  rollback: await verdicts('DELETE'),
  wal: await verdicts('WAL'),
  results: await lockedResults(),
};
writeFileSync(process.argv[2], JSON.stringify({ ...seen, warnings }));
