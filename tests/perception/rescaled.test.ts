import { afterAll, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { findTypedBox } from '../../activities/compile/typed-box.ts';
import { contains } from '../../artifacts-schema/geometry.ts';
import { choosePicture } from '../../targets/perception/choose-picture.ts';
import { sheetIn } from '../../targets/perception/field-box.ts';
import { findPicture } from '../../targets/perception/find-picture.ts';
import { findText } from '../../targets/perception/find-text.ts';
import { isHighlighted } from '../../targets/perception/lists.ts';
import { releaseOcr } from '../../targets/perception/ocr-engine.ts';
import { decodePng } from '../../targets/perception/pixels.ts';

afterAll(releaseOcr);

const label = (x, y, text) =>
  `<text x="${x}" y="${y}" font-size="15" font-family="DejaVu Sans">${text}</text>`;
const textArea = '<rect x="20.5" y="100.5" width="300" height="110" fill="white" stroke="grey"/>';

async function formAt(scale, ...shapes) {
  const labels = [label(20, 25, 'Quantity'), label(20, 55, 'Delivery'), label(20, 92, 'Remarks')];
  const size = `width="${400 * scale}" height="${260 * scale}" viewBox="0 0 400 260"`;
  const svg = `<svg ${size}><rect width="400" height="260" fill="#f4f4f4"/>${[...labels, ...shapes].join('')}</svg>`;
  return decodePng(await sharp(Buffer.from(svg)).png().toBuffer());
}

test.each([1.75, 2, 2.25])('small letters are not taken for capitals at %s times the size', async (scale) => {
  const frame = await formAt(scale);
  expect((await findText(frame, 'Quantity')).matches).toHaveLength(1);
  expect((await findText(frame, 'QUAntity')).matches).toEqual([]);
});

test('an empty text area is found by its label at another scale, as an estimate', async () => {
  const { pixels, point } = choosePicture(
    { at: await formAt(1, textArea), earlier: [] },
    { x: 110, y: 140 },
    [],
  );
  const found = await findPicture(await formAt(1.5, textArea), pixels, point);
  expect(found).toEqual([expect.objectContaining({ isEstimate: true })]);
  const click = { x: found[0].x + 1.5 * point.x, y: found[0].y + 1.5 * point.y };
  expect(contains({ x: 155, y: 200, width: 20, height: 20 }, click)).toBe(true);

  for (const instead of [[], [textArea, label(30, 190, 'Delete everything')]])
    expect(await findPicture(await formAt(1.5, ...instead), pixels, point)).toEqual([]);
});

test('a letter under the hook of an f is not taken for a second stem', async () => {
  const frame = await decodePng(readFileSync(join(import.meta.dirname, 'serif-label.png')));
  expect((await findText(frame, 'Reference')).matches).toHaveLength(1);
  expect((await findText(frame, 'Refierence')).matches).toEqual([]);
});

test('a document is blank although its border is thicker under a tab', async () => {
  const sheet = '<rect x="1" y="100" width="398" height="150" fill="white"/>';
  const underTab = '<rect x="1" y="100" width="90" height="1" fill="grey"/>';
  expect(sheetIn(await formAt(1, sheet, underTab))).toMatchObject({ y: 101, width: 398 });
  expect(sheetIn(await formAt(1, sheet, underTab, label(8, 120, 'Dear all')))).toBeUndefined();
});

test('a name is highlighted although its icon takes the same colour, and its neighbour is not', async () => {
  const chosen = '<path d="M100 100h56v66h-56zM100 170h56v21h-56z" fill="#9cf"/>';
  const frame = await formAt(1, chosen, label(104, 186, 'K2423'), label(180, 186, 'K2436'));
  const isChosen = async (name) => isHighlighted(frame, (await findText(frame, name)).matches[0]);
  expect([await isChosen('K2423'), await isChosen('K2436')]).toEqual([true, false]);
});

test("an editor's shaded line is no field, whose text a run would replace", async () => {
  const line = '<rect x="1" y="100" width="398" height="20" fill="#e0e0e0"/>';
  const sheet = '<rect x="1" y="120" width="398" height="135" fill="white"/>';
  const typedOn = async (...shapes) =>
    findTypedBox(await formAt(1, ...shapes), await formAt(1, ...shapes, label(8, 115, 'Dear all')));
  const border = '<rect x="1" y="120" width="398" height="1" fill="grey"/>';
  expect((await typedOn(line, sheet)).oneLine).toBe(false);
  expect((await typedOn(line, sheet, border)).oneLine).toBe(true);
});
