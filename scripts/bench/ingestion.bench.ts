import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import type { CampaignStatus } from '../../artifacts-schema/optimize/status.ts';
import { Stage } from '../stage/stage.ts';
import { atMost, type Figure } from './figure.ts';
import { residentMegabytes } from './memory.ts';

const [splitSize, frames] = [Number(process.env.INGESTION_TASKS ?? 80), 15];

async function write(path: string, content: string | Buffer): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
}

/** Of OSWorld's size, and as heavy as a screen full of text. */
function screen(): Promise<Buffer> {
  const words = (row: number) =>
    Array.from({ length: 24 }, (_, word) => ((row + 1) * (word + 7) * 2654435761).toString(36)).join(' ');
  const rows = Array.from({ length: 45 }, (_, row) => `<text x="9" y="${row * 24}">${words(row)}</text>`);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="1920" height="1080" font-size="14">${rows.join('')}</svg>`;
  return sharp(Buffer.from(svg)).flatten({ background: 'white' }).png().toBuffer();
}

/** The same picture with a comment of its own, so that the store cannot take two frames for one. */
function distinct(png: Buffer, label: string): Buffer {
  const body = Buffer.from(`tEXtComment\0${label}`);
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  return Buffer.concat([
    png.subarray(0, -12),
    word(body.length - 4),
    body,
    word(crc32(body)),
    png.subarray(-12),
  ]);
}

async function writeRollout(folder: string, png: Buffer): Promise<void> {
  const rows = Array.from({ length: frames }, (_, index) => ({
    ...{ step_num: index + 1, action_timestamp: crypto.randomUUID(), action: 'pyautogui.click(400, 300)' },
    ...{ response: 'The button is in the toolbar. '.repeat(20), screenshot_file: `step_${index + 1}.png` },
  }));
  for (const { screenshot_file: name } of rows)
    await write(join(folder, name), distinct(png, join(folder, name)));
  await write(join(folder, 'traj.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
  await write(join(folder, 'result.txt'), '0.0\n');
}

async function writeProject(folder: string): Promise<string> {
  for (const split of ['search', 'validation', 'test']) {
    const ids = Array.from({ length: splitSize }, (_, index) => `${split}-${index}`);
    await write(join(folder, 'splits', `${split}.json`), JSON.stringify({ office: ids }));
  }
  await write(join(folder, 'harness/HARNESS_CARD.md'), 'It is run elsewhere.');
  await mkdir(join(folder, 'examples'));
  const harness = { root: 'harness', checks: [['true']] };
  const file = join(folder, 'optimize.yaml');
  await write(
    file,
    JSON.stringify({ examples: 'examples', splits: 'splits', harness, models: { default: 'openai/unused' } }),
  );
  return file;
}

export default async function measure(): Promise<Figure[]> {
  const folder = await mkdtemp(join(tmpdir(), 'reprise-bench-'));
  const home = join(folder, 'home');
  // No model is called. An address on loopback only spares the campaign a key.
  const stage = new Stage('unused', {
    ...process.env,
    REPRISE_HOME: home,
    OPENAI_BASE_URL: 'http://127.0.0.1/v1',
  });
  let [peak, watch]: [number, NodeJS.Timeout?] = [0];
  try {
    await stage.json('optimize', 'init', 'large', '--config', await writeProject(folder));
    const png = await screen();
    for (const { folder: pass = '' } of (await stage.json<CampaignStatus>('optimize', 'run', 'large')).due) {
      const { office } = JSON.parse(await readFile(join(pass, 'suite.json'), 'utf8')) as { office: string[] };
      for (const id of office) await writeRollout(join(pass, 'results/office', id), png);
    }
    watch = setInterval(() => (peak = Math.max(peak, residentMegabytes(home))), 200);
    const started = performance.now();
    const { rollouts } = await stage.json<CampaignStatus>('optimize', 'ingest', 'large', '--no-run');
    const what = `${rollouts} rollouts of ${frames} frames of ${Math.round(png.length / 1024)} KiB`;
    return [
      atMost(`Ingest ${what}`, (performance.now() - started) / 1000, 60, 's'),
      atMost('Peak memory of the whole stack', peak, 1000, 'MB'),
    ];
  } finally {
    clearInterval(watch);
    await stage.reprise(['down']);
    await rm(folder, { recursive: true });
  }
}
