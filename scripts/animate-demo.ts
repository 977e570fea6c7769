// Films the demo for the README: node scripts/animate-demo.ts
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import sharp from 'sharp';
import { encodePng } from '../targets/perception/pixels.ts';
import { openX11Desktop } from '../targets/x11/desktop.ts';
import { openMousepad, teachNote } from './stage/mousepad.ts';
import { Stage } from './stage/stage.ts';

const screen = { x: 0, y: 0, width: 900, height: 620 };
const captionHeight = 56;
const [frameMs, longestStillMs, lastFrameMs] = [50, 700, 3000];

const folder = mkdtempSync(join(tmpdir(), 'reprise-'));
const notes = join(folder, 'notes');
const stage = new Stage('film', { ...process.env, REPRISE_HOME: join(folder, 'home') });
const frames: { png: Uint8Array; caption: string; ms: number }[] = [];
let caption = '';

async function film(work: () => Promise<void>): Promise<void> {
  const desktop = await openX11Desktop(stage.desktopEnv);
  const done = work().then(() => true);
  while (!(await Promise.race([done, pause(frameMs)]))) {
    const png = await encodePng(await desktop.capture(screen));
    const last = frames.at(-1);
    if (last?.caption !== caption || Buffer.compare(last.png, png) !== 0)
      frames.push({ png, caption, ms: performance.now() });
  }
  await desktop.close();
}

async function captioned({ png, caption: text }: (typeof frames)[number]): Promise<Buffer> {
  const markup = `<span foreground="white">${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</span>`;
  const words = { text: markup, font: 'DejaVu Sans Mono 15', rgba: true, width: screen.width - 24 };
  return sharp(png)
    .extend({ bottom: captionHeight, background: '#1f2328' })
    .composite([{ input: { text: words }, left: 12, top: screen.height + 10 }])
    .png()
    .toBuffer();
}

async function demonstrateAndRun(): Promise<void> {
  caption = '$ reprise record note --param note=… --param file=… --watch notes\nShow it once.';
  await teachNote(stage, 'note', notes);
  await openMousepad(stage);
  const command = "$ reprise run note --set note='42 boxes for Köln' --set file=tuesday.txt";
  caption = command;
  await pause(longestStillMs);
  const values = ['--set', 'note=42 boxes for Köln', '--set', 'file=tuesday.txt'];
  const run = await stage.json<{ outcome: string; modelCalls: number }>(
    'run',
    'note',
    '--target',
    stage.target,
    ...values,
  );
  caption = `${command}\n${run.outcome}, with ${run.modelCalls} model calls`;
  await pause(longestStillMs);
}

try {
  mkdirSync(notes);
  // The Save dialog opens where the editor was started.
  process.chdir(notes);
  await stage.open('--size', `${screen.width}x${screen.height}`);
  await film(demonstrateAndRun);
  const delay = frames.map(({ ms }, index) => {
    const next = frames[index + 1];
    return next ? Math.round(Math.min(next.ms - ms, longestStillMs)) : lastFrameMs;
  });
  await sharp(await Promise.all(frames.map(captioned)), { join: { animated: true } })
    .gif({ delay, dither: 0 })
    .toFile(join(import.meta.dirname, '../docs/demo.gif'));
} finally {
  await stage.reprise(['down']);
  rmSync(folder, { recursive: true, force: true });
}
