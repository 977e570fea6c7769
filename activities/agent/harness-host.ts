import { type ChildProcess, spawn } from 'node:child_process';

// The first message is the harness's files, and each later one a situation. Only JSON text enters or leaves its realm.
const host = String.raw`
import { stripTypeScriptTypes } from 'node:module';
import { createContext, SourceTextModule } from 'node:vm';

let sources;
const refuse = (name) => {
  throw 'A harness imports only its own files, at the top of a file, and "' + name + '" is not so imported.';
};

async function newRealm() {
  const context = createContext(Object.create(null), { codeGeneration: { strings: false, wasm: false } });
  const moduleOf = (source) => new SourceTextModule(source, { context, importModuleDynamically: refuse });
  const modules = new Map();
  const link = (name) => {
    if (!modules.has(name)) modules.set(name, moduleOf((sources.get(name) ?? refuse(name))()));
    return modules.get(name);
  };
  await link('./index.ts').link(link);
  return { moduleOf, link };
}

// A realm is used once. The next is made while the model thinks, and none of its code runs until it is needed.
let spare;
const prepare = () => void (spare ??= newRealm()).catch(() => {});

async function decide(situation) {
  const realm = spare ?? newRealm();
  spare = undefined;
  setTimeout(prepare, 100);
  const { moduleOf, link } = await realm;
  const entry = moduleOf('import { decide } from "./index.ts"; export default JSON.stringify(await decide(' + situation + '));');
  await entry.link(link);
  await entry.evaluate();
  return String(entry.namespace.default);
}

function stripped(text) {
  let source;
  return () => (source ??= stripTypeScriptTypes(text));
}

process.on('message', async (message) => {
  if (sources) return process.send(await decide(message).catch((error) => JSON.stringify(String(error))));
  sources = new Map(Object.entries(message).map(([name, text]) => ['./' + name, stripped(text)]));
  decide('{}').catch(() => {});
});`;

/**
 * The permission model denies it files, processes, threads and add-ons, but not sockets. So the harness also gets a
 * new realm for each decision, with the language's own globals and nothing else. No code can be made from a string,
 * which is how an object that strayed in would lead out.
 */
const confinement = [
  '--permission',
  '--experimental-vm-modules',
  '--disallow-code-generation-from-strings',
  '--max-old-space-size=256',
];

export function startHost(): ChildProcess {
  const child = spawn(process.execPath, [...confinement, '--input-type=module', '--eval', host], {
    env: {},
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    windowsHide: true,
  }).on('error', () => {});
  child.unref();
  child.channel?.unref();
  return child;
}
