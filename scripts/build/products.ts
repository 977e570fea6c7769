import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { BuildOptions, Plugin } from 'esbuild';
import { lazyBuiltins } from './lazy-builtins.ts';

export type Output = { name: string; contents: string | Uint8Array };
export type Product = { sources: string[]; build: () => Promise<Output[]> };

export const root = join(import.meta.dirname, '../..');

// These load native code, or start threads from their own files.
const nativeAddons = ['koffi', 'sharp', 'tesseract.js', '@nut-tree-fork/*'];
const modelLibraries = ['openai', '@anthropic-ai/*', '@google/genai', '@picovoice/*', 'audio-decode'];
const loadedOnDemand = [...nativeAddons, '@aws-sdk/*', 'ssh2', ...modelLibraries];
const agentSources = ['artifacts-schema', 'targets'];
const hostSources = [...agentSources, 'activities', 'workflows', 'workers', 'cli'];

// Bundled CommonJS packages still expect these.
const commonJsGlobals = `const require = process.getBuiltinModule('node:module').createRequire(import.meta.url), __dirname = import.meta.dirname;`;

// Zod loads its messages in some sixty languages, which is over half of its size. English comes by another import.
const withoutZodLocales: Plugin = {
  name: 'without-zod-locales',
  setup: (build) => build.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: '' })),
};

function program(name: string, entry: string, sources: string[], options: BuildOptions): Product {
  async function build(): Promise<Output[]> {
    const esbuild = await import('esbuild');
    const { outputFiles } = await esbuild.build({
      absWorkingDir: root,
      entryPoints: { [name]: entry },
      outdir: 'dist',
      outExtension: { '.js': '.mjs' },
      chunkNames: `${name}-[hash]`,
      bundle: true,
      platform: 'node',
      format: 'esm',
      target: 'node22.18',
      banner: { js: commonJsGlobals },
      plugins: [withoutZodLocales],
      ...options,
      write: false,
    });
    return outputFiles.map(({ path, contents }) => ({ name: basename(path), contents }));
  }
  return { sources, build };
}

/** The worker keeps several copies of the source map, and needs only its line numbers. */
function withoutSourceText(code: string): string {
  const start = code.lastIndexOf('base64,') + 'base64,'.length;
  const map = JSON.parse(Buffer.from(code.slice(start), 'base64').toString()) as object;
  return (
    code.slice(0, start) +
    Buffer.from(JSON.stringify({ ...map, sourcesContent: undefined })).toString('base64')
  );
}

async function bundleWorkflows(): Promise<Output[]> {
  const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
  const { code } = await bundleWorkflowCode({
    workflowsPath: join(root, 'workflows/index.ts'),
    logger: new DefaultLogger('WARN'),
  });
  return [{ name: 'workflows.js', contents: withoutSourceText(code) }];
}

const harnessFolder = 'activities/agent/harness';

/** It stays source text, which is what the optimiser edits and a diff shows. */
async function gatherHarness(): Promise<Output[]> {
  const folder = join(root, harnessFolder);
  const read = async (name: string) => [name, await readFile(join(folder, name), 'utf8')] as const;
  const files = Object.fromEntries(await Promise.all((await readdir(folder)).map(read)));
  return [{ name: 'harness.json', contents: JSON.stringify(files) }];
}

/** What is used as it is, here or on another machine. An installed package has only `dist`. */
const copied = {
  'arena-guest.py': 'targets/client/arena/guest.py',
  'reprise_agent.py': 'workers/client/arena-agents/reprise_agent.py',
  'run_reprise.py': 'workers/client/arena-agents/run_reprise.py',
  'agent-lock.json': 'package-lock.json',
};

const copyFiles = (): Promise<Output[]> =>
  Promise.all(
    Object.entries(copied).map(async ([name, path]) => ({
      name,
      contents: await readFile(join(root, path)),
    })),
  );

/** What runs in the browser: the console, and the script of an exported run. */
async function bundlePages(): Promise<Output[]> {
  const esbuild = await import('esbuild');
  const { outputFiles } = await esbuild.build({
    absWorkingDir: join(root, 'console/page'),
    entryPoints: [
      { in: 'main.tsx', out: 'console-page' },
      { in: 'styles/index.css', out: 'console-page' },
      { in: 'report.tsx', out: 'console-report' },
    ],
    outdir: 'dist',
    bundle: true,
    format: 'esm',
    minify: true,
    charset: 'utf8',
    plugins: [withoutZodLocales],
    write: false,
  });
  return outputFiles.map(({ path, contents }) => ({ name: basename(path), contents }));
}

export const products: Record<string, Product> = {
  // Split, so that a command loads only what it uses.
  cli: program('cli', 'cli/main.ts', hostSources, {
    splitting: true,
    minify: true,
    keepNames: true,
    plugins: [withoutZodLocales, lazyBuiltins],
    // Its main entry looks for a native addon, which takes longer than a command's few messages do.
    alias: { msgpackr: 'msgpackr/pack' },
    external: loadedOnDemand,
  }),
  console: program('console', 'console/server/serve.ts', [...hostSources, 'console/server'], {
    splitting: true,
    external: loadedOnDemand,
  }),
  pages: { sources: ['artifacts-schema', 'console/page'], build: bundlePages },
  supervisor: program('supervisor', 'workers/supervisor.ts', hostSources, {}),
  worker: program('worker', 'workers/main.ts', hostSources, { splitting: true, packages: 'external' }),
  api: program('api', 'workers/client/index.ts', hostSources, { splitting: true, packages: 'external' }),
  // Node strips no types inside an installed package.
  demo: program('demo', 'scripts/demo.ts', [...agentSources, 'scripts/demo.ts', 'scripts/stage'], {
    splitting: true,
    packages: 'external',
  }),
  // One file, so that it can be copied to the driven machine.
  agent: program('agent', 'targets/agent/main.ts', agentSources, {
    external: nativeAddons,
    // Node keeps several copies of the source in memory.
    minifyWhitespace: true,
    lineLimit: 200,
  }),
  harness: { sources: [harnessFolder], build: gatherHarness },
  copies: { sources: Object.values(copied), build: copyFiles },
  workflows: {
    sources: ['artifacts-schema', 'workflows'],
    build: bundleWorkflows,
  },
};
