import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { crop, packed } from '../../targets/perception/pixels.ts';
import { Camera } from '../../targets/x11/capture.ts';
import { Connection } from '../../targets/x11/connection.ts';
import { DamagedArea } from '../../targets/x11/damage.ts';
import { startTestDesktop } from '../support/desktop.ts';

const area = { x: 10, y: 10, width: 200, height: 150 };

let desktop, x, painter;
beforeAll(async () => {
  desktop = await startTestDesktop();
  [x, painter] = await Promise.all([Connection.open(desktop.env), Connection.open(desktop.env)]);
});
afterAll(async () => {
  await Promise.all([x.close(), painter.close()]);
  await desktop.stop();
});

function paint({ x: left, y: top }, grey) {
  const { client, root } = painter;
  const pen = client.AllocID();
  client.CreateGC(pen, root, { foreground: grey * 0x010101, subwindowMode: 1 });
  client.PolyFillRectangle(root, pen, [area.x + left, area.y + top, 20, 20]);
  return painter.sync();
}

const greyAt = (frame, point) => packed(crop(frame, { ...point, width: 1, height: 1 }))[0] & 0xff;

test('a capture shows all that was drawn before it, even while another was being taken', async () => {
  const camera = new Camera(x, await DamagedArea.open(x));
  for (let round = 0; round < 100; round++) {
    const spot = { x: (round * 37) % 180, y: (round * 53) % 130 };
    await Promise.all([camera.capture(area), paint(spot, 2 * round)]);
    await paint(spot, 2 * round + 1);
    expect(greyAt(await camera.capture(area), spot)).toBe(2 * round + 1);
  }
  const [patched, again] = [await camera.capture(area), await camera.capture(area)];
  const whole = await new Camera(x, await DamagedArea.open(x)).capture(area);
  expect(again).toBe(patched);
  expect(Buffer.compare(patched.data, whole.data)).toBe(0);
});

test('damage events are no longer relied on once a change has come without one', async () => {
  const camera = new Camera(x, { take: () => Promise.resolve(undefined), latest: undefined });
  const spot = { x: 5, y: 5 };
  const held = [await camera.capture(area)];
  await paint(spot, 250);
  while (greyAt(held.at(-1), spot) !== 250) held.push(await camera.capture(area));
  await paint(spot, 251);
  expect(greyAt(await camera.capture(area), spot)).toBe(251);
});
