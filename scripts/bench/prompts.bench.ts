import { mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../artifacts-schema/errors.ts';
import type { Exchange } from '../../artifacts-schema/model.ts';
import { type Figure, rate } from './figure.ts';

const { PROMPTS_MODEL: model, PROMPTS_SAVE } = process.env;

type Played = { passed: boolean; seen: unknown };
type Desk = {
  server: { env: object; reset(): void; script(...answers: unknown[]): void };
  reprise: { folder: string };
  stop(): Promise<unknown>;
};
type Helpers = {
  startDesk: () => Promise<Desk>;
  scenesOf: (desk: Desk, model: string) => Record<string, (env: object) => Promise<Played>>;
  recordedFile: string;
  readRecorded: () => Record<string, Exchange[]>;
  replaying: (exchange: Exchange) => unknown;
};

// The tests' helpers are not typed.
const modules = ['desk', 'scenes', 'recorded'].map((name) => import(`../../tests/planning/${name}.ts`));
const helpers = Object.assign({}, ...(await Promise.all(modules))) as Helpers;

/** The shell's own addresses, keys and model settings, in place of the stand-in's. */
const usersSettings = ({ server }: Desk) =>
  Object.fromEntries(
    [
      ...Object.keys(server.env),
      ...Object.keys(process.env).filter((name) => /^REPRISE_(MODEL_|OPENAI_|CODEX|\w+_EFFORT)/.test(name)),
    ].map((name) => [name, process.env[name]]),
  );

const exchangesIn = (folder: string) =>
  readdirSync(folder)
    .map((name) => join(folder, name))
    .toSorted((a, b) => statSync(a).mtimeMs - statSync(b).mtimeMs)
    .map((file) => JSON.parse(readFileSync(file, 'utf8')) as Exchange)
    .map((exchange) => ({ ...exchange, request: { ...exchange.request, schema: undefined } }));

/** Every prompt on a real form: against `PROMPTS_MODEL`, or with none against the recorded replies. */
export default async function measure(): Promise<Figure[]> {
  const desk = await helpers.startDesk();
  const exchanges: Record<string, Exchange[]> = {};
  const figures: Figure[] = [];
  try {
    for (const [name, play] of Object.entries(helpers.scenesOf(desk, model ?? 'openai/relay'))) {
      const folder = mkdtempSync(join(desk.reprise.folder, 'exchanges-'));
      desk.server.reset();
      if (!model) desk.server.script(...(helpers.readRecorded()[name] ?? []).map(helpers.replaying));
      const { passed, seen } = await play({
        ...(model && usersSettings(desk)),
        REPRISE_MODEL_RECORD: folder,
      }).catch((error: unknown) => ({ passed: false, seen: messageOf(error) }));
      console.error(passed ? `ok     ${name}` : `FAILED ${name}: ${JSON.stringify(seen)?.slice(0, 1500)}`);
      const { length } = (exchanges[name] = exchangesIn(folder));
      figures.push({ name, value: length, unit: 'replies', goal: 'passes', met: passed });
    }
  } finally {
    await desk.stop();
  }
  if (model && PROMPTS_SAVE) writeFileSync(helpers.recordedFile, `${JSON.stringify(exchanges, null, 2)}\n`);
  return [...figures, rate('scenes passed', figures.filter(({ met }) => met).length, figures.length)];
}
