import { createHash } from 'node:crypto';
import pMap from 'p-map';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import type { Exchange } from '../../artifacts-schema/model.ts';
import { stringsIn } from '../../artifacts-schema/pack-soundness.ts';
import { consoleAsset } from './console.ts';
import { exchangeAt, type InspectedRun, inspectRun, readPicture } from './runs.ts';

/** `pictures` are data URLs. */
export type RunReport = {
  run: InspectedRun;
  exchanges: Record<Hash, Exchange>;
  pictures: Record<Hash, string>;
};

async function gather<T>(part: unknown, keys: string[], read: (hash: Hash) => Promise<T>) {
  const hashes = new Set(stringsIn(part, (key) => keys.includes(key)));
  return Object.fromEntries(
    await pMap(hashes, async (hash) => [hash, await read(hash)] as const, { concurrency: 8 }),
  );
}

async function dataUrlOf(hash: Hash): Promise<string> {
  const { type, bytes } = await readPicture(hash);
  return `data:${type};base64,${bytes.toString('base64')}`;
}

async function reportOn(runId: string): Promise<RunReport> {
  const run = await inspectRun(runId);
  const events = run.entries.map(({ event }) => event);
  const calls = events.flatMap((event) => (event.kind === 'consulted' ? event.calls : []));
  const exchanges = await gather(calls, ['exchange'], exchangeAt);
  const taken = events.filter((event) => event.kind === 'step');
  const shown = [
    taken.map(({ frames }) => frames),
    Object.values(exchanges).map(({ request }) => request.parts),
    run.taught.transitions
      .filter(({ id }) => taken.some(({ step }) => step === id))
      .map(({ source }) => ({ before: source?.before })),
  ];
  const pictures = await gather(shown, ['before', 'after', 'image'], dataUrlOf);
  return { run: { ...run, url: undefined }, exchanges, pictures };
}

const allowed = (source: string) => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** One file that shows a run as the console does. It can load nothing, and runs only its own script. */
export async function runAsHtml(runId: string): Promise<string> {
  const [report, script, style] = await Promise.all([
    reportOn(runId),
    consoleAsset('report.js'),
    consoleAsset('page.css'),
  ]);
  const policy = `default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${report.run.runId}</title>
<style>${style}</style>
<body>
<script type="application/json" id="report">${JSON.stringify(report).replaceAll('<', '\\u003c')}</script>
<script type="module">${script}</script>
`;
}
