import { mkdtemp, rm } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { Budget } from '../../activities/models/budget.ts';
import { Models } from '../../activities/models/models.ts';
import { FolderStore } from '../../activities/store/folder-store.ts';
import { atMost, type Figure, median } from './figure.ts';
import { startInstantModel } from './instant-model.ts';

const calls = 30;

function pageOfText(width: number, height: number, page: number): Promise<Buffer> {
  const line = (row: number) =>
    `<text x="9" y="${row * 20}">${`Order ${page * 997 + row} is due. `.repeat(8)}</text>`;
  const rows = Array.from({ length: height / 20 }, (_, row) => line(row)).join('');
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-size="14">${rows}</svg>`;
  return sharp(Buffer.from(svg)).flatten({ background: 'white' }).png().toBuffer();
}

export default async function modelCalls(): Promise<Figure[]> {
  const [server, directory] = await Promise.all([
    startInstantModel(() => ({ actions: [{ kind: 'click', at: { x: 10, y: 10 } }] })),
    mkdtemp(join(tmpdir(), 'reprise-bench-')),
  ]);
  try {
    const environment = { OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
    const caller = { environment, directory, secrets: { OPENAI_API_KEY: 'none' } };
    const models = new Models(new FolderStore(directory));
    const setup = await models.choose('bench', 'run', { model: 'openai/instant' }, caller);
    const model = setup && (await models.open('bench', setup));
    const figures: Figure[] = [];
    for (const [width, height] of [
      [1280, 800],
      [1920, 1080],
    ] as const) {
      const times: number[] = [];
      for (let page = 0; page < calls; page++) {
        const prompt = {
          purpose: 'bench',
          system: 'Click.',
          parts: [],
          screen: await pageOfText(width, height, page),
        };
        const began = performance.now();
        await model?.act(prompt, { budget: new Budget() });
        times.push(performance.now() - began);
      }
      figures.push(
        atMost(
          `Own time in a model call with a ${width}x${height} picture, median`,
          median(times),
          100,
          'ms',
        ),
      );
    }
    return figures;
  } finally {
    server.close().closeAllConnections();
    await rm(directory, { recursive: true });
  }
}
