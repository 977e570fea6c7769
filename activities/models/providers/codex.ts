import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { messageOf } from '../../../artifacts-schema/errors.ts';
import type { Reply } from '../../../artifacts-schema/model.ts';
import { failureOfStatus, ModelFailure } from '../failure.ts';
import { cutOff } from '../line.ts';
import { type Connection, type Dialect, partsOf, type Request } from '../provider.ts';

const Usage = z.object({
  input_tokens: z.int(),
  cached_input_tokens: z.int().default(0),
  cache_write_input_tokens: z.int().default(0),
  output_tokens: z.int(),
});

/** Those of `codex exec --json`'s events that bear on the answer. */
const CodexEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('item.completed'),
    item: z.object({ type: z.literal('agent_message'), text: z.string() }),
  }),
  z.object({ type: z.literal('turn.completed'), usage: Usage }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
]);

// Codex is an agent with tools of its own. Text in a screenshot must not be able to set them going.
const toolFeatures =
  'shell_tool unified_exec apps plugins hooks multi_agent goals view_image image_generation browser_use computer_use'.split(
    ' ',
  );
const confinement = [
  'approval_policy="never"',
  'web_search="disabled"',
  ...toolFeatures.map((feature) => `features.${feature}=false`),
  'analytics.enabled=false',
  'check_for_update_on_startup=false',
];

async function runCodex({ setup, access, line }: Connection, args: string[], input = '') {
  const child = spawn(setup.endpoint, args, {
    env: access.environment,
    signal: line.signal,
    windowsHide: true,
  });
  const lines: string[] = [];
  let complaints = '';
  child.stdout.on('data', (chunk: Buffer) => line.heard(chunk.length));
  createInterface(child.stdout).on('line', (text) => lines.push(text));
  child.stderr.on('data', (chunk: Buffer) => (complaints = (complaints + chunk.toString()).slice(-400)));
  child.stdin.on('error', () => {}).end(input);
  const [code] = await once(child, 'close').catch((error: unknown) => {
    const remedy = 'Install the Codex CLI, or name its program in REPRISE_CODEX.';
    throw new ModelFailure('unauthorized', `Codex cannot be started (${messageOf(error)}). ${remedy}`);
  });
  return { succeeded: code === 0, lines, complaints: complaints.trim() };
}

/** Codex reports a failure only as a sentence. */
function failureOf(message: string): ModelFailure {
  if (/usage limit|quota/i.test(message)) return new ModelFailure('quota', message);
  if (/max_output_tokens/.test(message)) return new ModelFailure('truncated', message);
  if (/disconnected|error sending request/i.test(message)) return new ModelFailure('cut-off', message);
  const status = /status:? (\d{3})/.exec(message)?.[1] ?? (/high demand|capacity/i.test(message) ? 503 : 400);
  return failureOfStatus(Number(status), message);
}

function replyOf(lines: string[]): Reply | undefined {
  let text = '';
  for (const json of lines.filter((candidate) => candidate.startsWith('{'))) {
    const event = CodexEvent.safeParse(JSON.parse(json)).data;
    if (event?.type === 'item.completed') text = event.item.text;
    if (event?.type === 'turn.failed') throw failureOf(event.error.message);
    if (event?.type !== 'turn.completed') continue;
    const { cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite, ...usage } = event.usage;
    const tokens = {
      input: usage.input_tokens - cacheRead - cacheWrite,
      output: usage.output_tokens,
      cacheRead,
      cacheWrite,
    };
    return { ending: 'complete', text, toolCalls: [], tokens };
  }
}

/** Pictures are attached apart from the text, which therefore refers to them by number. */
async function layOut(folder: string, request: Request): Promise<{ prompt: string; args: string[] }> {
  const schema = join(folder, 'schema.json');
  await writeFile(schema, JSON.stringify(request.schema));
  const [paragraphs, images] = [[request.system], [] as string[]];
  for (const part of partsOf(request)) {
    paragraphs.push('text' in part ? part.text : `[Image #${images.length + 1}]`);
    if ('text' in part) continue;
    const file = join(folder, `${images.length + 1}.png`);
    await writeFile(file, part.image);
    images.push(`--image=${file}`);
  }
  return { prompt: paragraphs.join('\n\n'), args: ['--cd', folder, '--output-schema', schema, ...images] };
}

export const codex: Dialect = {
  async greet(connection) {
    const { succeeded } = await runCodex(connection, ['login', 'status']);
    if (!succeeded) throw new ModelFailure('unauthorized', 'Codex is not signed in. Run "codex login".');
  },
  async send(request, connection) {
    const { model, effort } = connection.setup;
    // Summaries keep the stream from falling silent while the model reasons.
    const settings = [
      ...confinement,
      'model_reasoning_summary="auto"',
      ...(effort ? [`model_reasoning_effort="${effort}"`] : []),
    ];
    const folder = await mkdtemp(join(tmpdir(), 'reprise-codex-'));
    try {
      const { prompt, args } = await layOut(folder, request);
      const { succeeded, lines, complaints } = await runCodex(
        connection,
        [
          ...'exec --json --ephemeral --ignore-user-config --skip-git-repo-check --sandbox read-only'.split(
            ' ',
          ),
          ...settings.map((setting) => `--config=${setting}`),
          `--model=${model}`,
          ...args,
        ],
        prompt,
      );
      const reply = replyOf(lines);
      if (reply) return reply;
      throw succeeded
        ? cutOff()
        : new ModelFailure('rejected', `Codex failed (${complaints}). Is it up to date?`);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  },
};
