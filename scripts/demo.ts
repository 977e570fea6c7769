import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { exitCodes } from '../artifacts-schema/outcome.ts';
import { teachNote } from './stage/mousepad.ts';
import { teachNotepadNote, WindowsStage } from './stage/notepad.ts';
import { Stage } from './stage/stage.ts';

const name = 'demo-note';
const stage = new (process.platform === 'win32' ? WindowsStage : Stage)('demo', process.env);
const script =
  stage instanceof WindowsStage
    ? {
        scene: 'Recording a scripted demonstration in Notepad. Leave the keyboard and mouse alone',
        teach: () => teachNotepadNote(stage, name, folder),
        // An older Notepad saves in the system's code page.
        note: '42 boxes (urgent!), a_b@example.com',
      }
    : {
        scene: 'Opening a sandbox desktop, and recording a scripted demonstration in Mousepad',
        teach: () => teachNote(stage, name, folder),
        note: 'Grüße aus Köln: 42 boxes, 给文件, a_b@example.com',
      };
const folder = mkdtempSync(join(tmpdir(), 'reprise-demo-'));
const heading = (text: string) => console.log(`\n== ${text}\n`);

async function show(...args: string[]): Promise<number> {
  console.log(`$ reprise ${args.map((arg) => (arg.includes(' ') ? `'${arg}'` : arg)).join(' ')}`);
  const { code, stdout, stderr } = await stage.reprise(args);
  console.log(stdout || stderr);
  return code;
}

const run = (note: string, file: string) =>
  show('run', name, '--target', stage.target, '--set', `note=${note}`, '--set', `file=${file}`);

heading(script.scene);
await stage.open();
try {
  await script.teach();
  await show('show', name);

  heading('Running it with other text and another file name');
  const { note } = script;
  if ((await run(note, 'tuesday.txt')) !== 0) throw new Error('The run should have succeeded.');
  const saved = readFileSync(join(folder, 'tuesday.txt'), 'utf8');
  console.log(`${join(folder, 'tuesday.txt')} holds: ${saved}`);
  if (saved.trimEnd() !== note) throw new Error('The file does not hold the note.');

  heading('Running it against a save that must fail, into a folder that does not exist');
  const code = await run('This cannot be saved', join('missing', 'wednesday.txt'));
  if (code === 0 || existsSync(join(folder, 'missing')))
    throw new Error('The failed save was reported as a success.');
  console.log(`Nothing was saved, and the run says so with exit code ${code}.`);

  if (code === exitCodes.reconciliation_required) {
    heading('Telling the ledger so, as a person would after looking');
    const { runs } = await stage.json<{ runs: [{ runId: string }] }>('runs', name);
    await show('reconcile', '--redo', runs[0].runId);
  }
} finally {
  await stage.close();
}
console.log('\nBoth runs stay open to view at the addresses above. "reprise down" stops the stack.');
