import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Course, modes } from '../../scripts/drift/course.ts';
import { orderDesk } from '../../scripts/drift/order-desk.ts';
import { Rig } from '../../scripts/drift/rig.ts';
import { decodePng, packed } from '../../targets/perception/pixels.ts';

let rig;
beforeAll(async () => {
  process.env.AWS_EC2_METADATA_DISABLED = 'true';
  rig = await Rig.open('1280x900');
}, 120_000);
afterAll(() => rig.close());

describe.each(modes)('by %s', (mode) => {
  let course, pack;
  beforeAll(async () => {
    course = new Course(rig, 'orders', orderDesk(), mode);
    pack = await course.teach();
  }, 180_000);

  test('the scroll that led to the demonstrated row is left out, and only Save commits', () => {
    expect(pack.transitions.map(({ action }) => action.kind)).not.toContain('scroll');
    expect(pack.transitions.filter(({ commits }) => commits)).toEqual([pack.transitions.at(-1)]);
  });

  const finishes = {
    accessibility: ['scrolled-away', 'focus-stolen'],
    pixels: ['scrolled-away', 'look-alikes', '150%'],
  };
  test.each(finishes[mode])(
    'writes the right order after the drift %s',
    async (drift) => expect(await course.attempt(drift, 'test')).toMatchObject({ score: 'right' }),
    120_000,
  );

  const halts = {
    accessibility: [
      ['row-deleted', /which is not showing/],
      ['keys-altered', /and the field holds/],
      ['hidden-twin', /2 controls .* out of view/],
    ],
    pixels: [
      ['row-deleted', /to be highlighted/],
      ['field-overwritten', /now shows something else/],
    ],
  };
  test.each(halts[mode])(
    'writes nothing, and claims nothing, after the drift %s',
    async (drift, reason) =>
      expect(await course.attempt(drift, 'test')).toMatchObject({
        score: 'halted',
        reason: expect.stringMatching(reason),
      }),
    120_000,
  );

  if (mode === 'pixels') {
    test('a ticking clock and counter do not pass for the effect of a Save that was ignored', async () => {
      expect(await course.attempt('deaf', 'test')).toMatchObject({
        score: 'halted',
        reason: expect.stringMatching(/to change, and it did not/),
      });
    }, 120_000);

    test('outlines twins in the picture of the halt', async () => {
      const { score, lastFrame } = await course.attempt('twins', 'test');
      expect(score).toBe('halted');
      const frame = await decodePng(lastFrame);
      const rows = [...packed(frame).entries()].flatMap(([at, colour]) =>
        colour === (0xff0000ff | 0) ? Math.floor(at / frame.width) : [],
      );
      const tops = [...new Set(rows)].filter((row) => !rows.includes(row - 1));
      expect(tops).toHaveLength(2);
    }, 120_000);
  }
});
