import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { stream } from 'hono/streaming';
import { Hash } from '../../artifacts-schema/artifact.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { consoleAsset } from '../../workers/client/console.ts';
import { runAsHtml } from '../../workers/client/run-report.ts';
import { inspectBatch, readPicture } from '../../workers/client/runs.ts';
import { reportStudy } from '../../workers/client/studies.ts';
import { admit, confine } from './admission.ts';
import { api } from './api.ts';
import type { Endpoint, Line } from './endpoint.ts';

const endpoints = new Map<string, Endpoint<unknown, unknown>>(Object.entries(api));

// Room for the largest rows file, in base64.
const mostMegabytes = 90;

const page = `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Reprise</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="page.css">
<script type="module" src="page.js"></script>
`;

const refuse = (context: Context, error: string, status: 400 | 404 | 413 | 500) =>
  context.json({ error } satisfies Line, status);

async function call(context: Context, name: string): Promise<Response> {
  const endpoint = endpoints.get(name);
  if (!endpoint) return refuse(context, 'The console has no such call.', 404);
  const request = endpoint.parse(await context.req.json().catch(() => undefined));
  context.header('Content-Type', 'application/x-ndjson');
  return stream(context, async (lines) => {
    const left = new AbortController();
    lines.onAbort(() => left.abort());
    const send = (line: Line) => lines.writeln(JSON.stringify(line));
    await endpoint.answer(request, { signal: left.signal, tell: (news) => void send({ news }) }).then(
      (reply) => send({ reply }),
      (error: unknown) => send({ error: messageOf(error) }),
    );
  });
}

const download = (context: Context, name: string, contents: Uint8Array) =>
  context.body(new Uint8Array(contents), 200, {
    'Content-Type': 'application/octet-stream',
    'Content-Disposition': `attachment; filename*=UTF-8''${encodeURIComponent(name)}`,
  });

function addFiles(app: Hono): void {
  for (const [name, type] of Object.entries({ 'page.js': 'text/javascript', 'page.css': 'text/css' })) {
    // Read now, so that a new build does not change the page under a console that is open.
    const text = consoleAsset(name);
    app.get(`/:token/${name}`, async (context) =>
      context.body(await text, 200, { 'Content-Type': `${type}; charset=utf-8` }),
    );
  }
  app.get('/:token/pictures/:hash{[0-9a-f]{64}}', async (context) => {
    const { type, bytes } = await readPicture(Hash.parse(context.req.param('hash')));
    return context.body(new Uint8Array(bytes), 200, { 'Content-Type': type });
  });
  app.get('/:token/reports/:run', async (context) => {
    const runId = context.req.param('run');
    return download(context, `${runId}.html`, Buffer.from(await runAsHtml(runId)));
  });
  app.get('/:token/studies/:id/:file{report.html|episodes.csv}', async (context) => {
    const { id, file } = context.req.param();
    return download(context, `${id}-${file}`, Buffer.from((await reportStudy(id)).files[file] ?? ''));
  });
  app.get('/:token/results/:batch', async (context) => {
    const { out } = await inspectBatch(context.req.param('batch'));
    const missing = () => Promise.reject(new UsageError(`${out} has been moved, or is not written yet.`));
    return download(context, basename(out), await readFile(out).catch(missing));
  });
}

export function createApp(port: number, token: string): Hono {
  const app = new Hono();
  app.use(confine, admit(port, token));
  app.get('/:token', (context) => context.redirect(`/${token}/`));
  app.get('/:token/', (context) => context.html(page));
  addFiles(app);
  const limit = bodyLimit({
    maxSize: mostMegabytes * 2 ** 20,
    onError: (context) => refuse(context, `That is over the limit of ${mostMegabytes} MB.`, 413),
  });
  app.post('/:token/api/:name', limit, (context) => call(context, context.req.param('name')));
  app.onError((error, context) => refuse(context, error.message, error instanceof UsageError ? 400 : 500));
  return app;
}
