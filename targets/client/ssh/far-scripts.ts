import { prefaceMark } from '../../wire/preface.ts';

// These run on the far machine before any of our code is there, under whatever Node it has.

export const oldestNode = [22, 18] as const;

const isRecentNode = `((major, minor) => major * 1000 + minor >= ${oldestNode[0] * 1000 + oldestNode[1]})(
  ...process.versions.node.split(".").map(Number))`;

const opening = (hash: string) => `
const fs = require('fs'), path = require('path');
const say = (fields) => fs.writeSync(1, '\\n${prefaceMark}' + JSON.stringify(fields) + '\\n');
const machine = { os: process.platform, cpu: process.arch };
if (machine.os === 'linux') machine.libc = fs.existsSync('/etc/alpine-release') ? 'musl' : 'glibc';
const cache = machine.os === 'win32' ? 'AppData/Local' : '.cache';
const name = ['${hash.slice(0, 16)}', machine.os, machine.cpu].join('-');
const folder = path.join(require('os').homedir(), cache, 'reprise', 'agents', name);
const program = path.join(folder, 'agent.mjs');`;

/** Becomes the agent with this hash, or says why it cannot. */
export const startScript = (hash: string): string => `${opening(hash)}
if (!${isRecentNode}) say({ state: 'old-node', version: process.versions.node });
else if (!fs.existsSync(program)) say(Object.assign({ state: 'absent' }, machine));
else {
  process.execArgv = [];
  process.argv = [process.execPath, program, 'ssh'];
  import(require('url').pathToFileURL(program).href);
}`;

/** Unpacks an archive from its input: gzip of a line that lists paths and sizes, and then the files. */
export const installScript = (hash: string, archiveHash: string): string => `${opening(hash)}
const chunks = [];
process.stdin.on('data', (chunk) => chunks.push(chunk)).on('end', () => {
  const packed = Buffer.concat(chunks);
  if (require('crypto').createHash('sha256').update(packed).digest('hex') !== '${archiveHash}') {
    throw new Error('The upload does not match its hash.');
  }
  const archive = require('zlib').gunzipSync(packed);
  fs.mkdirSync(path.dirname(folder), { recursive: true, mode: 0o700 });
  const draft = fs.mkdtempSync(folder + '.');
  try {
    let at = archive.indexOf(10) + 1;
    for (const [file, size] of JSON.parse(archive.subarray(0, at))) {
      fs.mkdirSync(path.dirname(path.join(draft, file)), { recursive: true, mode: 0o700 });
      fs.writeFileSync(path.join(draft, file), archive.subarray(at, at += size), { mode: 0o600, flush: true });
    }
    if (!fs.existsSync(program)) {
      fs.rmSync(folder, { recursive: true, force: true });
      fs.renameSync(draft, folder);
    }
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  say({ state: 'installed' });
});`;

export const quoteForSh = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** Prints the path of a Node that is recent enough. SSH's own PATH often lacks what a version manager installed. */
export const findNodeScript = (): string => `
for node in "$("$SHELL" -lc 'echo; command -v node' </dev/null | tail -n 1)" "$HOME"/.nvm/versions/node/*/bin/node \\
  "$HOME/.volta/bin/node" "$HOME/.local/bin/node" /usr/local/bin/node /opt/homebrew/bin/node \\
  ${quoteForSh(process.execPath)}; do
  "$node" -e 'process.exit(${isRecentNode} ? 0 : 1)' </dev/null && echo && echo "node=$node" && break
done`;

/** Base64 within double quotes reads the same in every POSIX shell, in cmd.exe and in PowerShell. */
export const nodeCommand = (node: string, script: string): string =>
  `${node} -e "eval(Buffer.from('${Buffer.from(script).toString('base64')}','base64').toString())"`;
