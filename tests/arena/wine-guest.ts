import { execFile, spawn } from 'node:child_process';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { writeIn } from '../evaluate/support.ts';
import { startClassroom } from '../support/teaching.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { until } from '../support/until.ts';
import { startWineDesktop, windowsPathOf } from '../support/wine.ts';

const server = join(import.meta.dirname, 'vm-server.py');
const notes = String.raw`C:\notes`;
const episodes = 3;

function noteTask(note: string, file: string) {
  const rule = { type: 'rule', rules: { expected: note } };
  return {
    instruction: `Save the note "${note}" as ${file}.`,
    config: [
      { type: 'execute', parameters: { command: ['taskkill', '/f', '/im', 'notepad.exe'] } },
      { type: 'create_file', parameters: { path: `${notes}\\other.txt`, content: 'Keep this.' } },
      { type: 'launch', parameters: { command: ['notepad'] } },
    ],
    evaluator: {
      func: 'exact_match',
      result: { type: 'vm_command_line', command: `type ${notes}\\${file}`, shell: true },
      expected: rule,
    },
    reprise: { parameters: { note, file } },
  };
}

/** A Wine desktop with the stand-in server running on Windows' own Python, and no Node. */
async function startWindowsVm(scratch: string) {
  const python = join(scratch, 'python');
  const channel = ['--override-channels', '-c', 'conda-forge', '--platform', 'win-64'];
  await promisify(execFile)('micromamba', ['create', '-qy', '-p', python, ...channel, 'python=3.9', 'flask']);
  // Pure packages are laid out as on the machine that installs them, and Wine would take their `lib` for `Lib`.
  renameSync(join(python, 'lib'), join(python, 'pure'));
  const desktop = await startWineDesktop();
  const env = {
    ...desktop.env,
    WINEPATH: windowsPathOf(join(python, 'Library/bin')),
    PYTHONPATH: windowsPathOf(join(python, 'pure/python3.9/site-packages')),
  };
  const portFile = join(scratch, 'port');
  const command = ['wine', join(python, 'python.exe'), windowsPathOf(server), '0'];
  spawn('sh', ['-c', '"$@" 2>&1 | cat > "$0"', portFile, ...command], { env, stdio: 'ignore' });
  const port = await until(
    () => /^\d+(?=\r?\n)/.exec(readFileSync(portFile, 'utf8'))?.[0],
    'the server',
    40_000,
  ).catch(async () => {
    await desktop.stop();
    throw new Error(`The server did not start: ${readFileSync(portFile, 'utf8')}`);
  });
  return { desktop, target: `arena://127.0.0.1:${port}` };
}

/** The Windows side of `arena://`: upload, recording, set-up, guarded runs and scoring. It needs micromamba. */
async function countPasses(): Promise<number> {
  const scratch = temporaryReprise();
  const { desktop, target } = await startWindowsVm(scratch.folder);
  const room = await startClassroom(async () => desktop, target);
  try {
    // The first connection uploads Node and the agent.
    await room.reprise.ok(['windows', '--target', target]);
    const shown = writeIn(scratch.folder, 'shown.json', noteTask('Call the supplier', 'monday.txt'));
    await room.teach('note', ['--task', shown], async () => {
      await room.xdotool('type', 'Call the supplier');
      await room.xdotool('key', 'ctrl+s');
      await desktop.waitForWindow('^Save As');
      await room.xdotool('type', `${notes}\\monday.txt`);
      await room.xdotool('key', 'Return');
      await desktop.waitForWindow('^monday.txt');
    });
    for (let day = 1; day <= episodes; day++)
      writeIn(scratch.folder, `others/day-${day}.json`, noteTask(`Order ${day} boxes`, `day-${day}.txt`));
    const suite = writeIn(scratch.folder, 'notes.yaml', {
      id: 'notes',
      cases: [{ id: 'note', task: 'others', pack: 'note' }],
    });
    const { json, stderr } = await room.reprise.json(['eval', suite, '--target', target]);
    if (json.verified_attempts !== episodes) console.error(stderr, json);
    return json.verified_attempts;
  } finally {
    await room.stop();
    await scratch.remove();
  }
}

const passed = await countPasses();
console.log(`Notepad tasks passed on an arena under Wine: ${passed} of ${episodes}.`);
process.exitCode = Number(passed !== episodes);
