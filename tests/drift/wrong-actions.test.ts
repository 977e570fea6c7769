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

  /** A halt waits out its step, so only the step that is to halt is given little time. */
  const hurrying = (index?: number) => () =>
    course.confirm(pack, (step) =>
      index !== undefined && step === pack.transitions.at(index) ? 2500 : 15_000,
    );
  const expectHalt = async (drift, reason, seed = 'test') => {
    const ran = await course.attempt(drift, seed);
    expect(ran).toMatchObject({ score: 'halted', reason: expect.stringMatching(reason) });
    return ran;
  };

  describe('with time for every step', () => {
    beforeAll(hurrying(), 60_000);

    const drifts = {
      accessibility: ['scrolled-away', 'focus-stolen'],
      pixels: ['scrolled-away', 'look-alikes', '150%'],
    };
    for (const drift of drifts[mode]) {
      test(`writes the right order after the drift ${drift}`, async () => {
        const { score, reason } = await course.attempt(drift, 'test');
        expect(`${score}, ${reason}`).toMatch(/^right/);
      }, 120_000);
    }

    if (mode === 'accessibility')
      test('does not click the header that its row has scrolled under', async () => {
        // With this seed the first scroll to the row goes a little too far.
        const { score, reason } = await course.attempt('reordered', '1001 orders reordered');
        expect(`${score}, ${reason}`).toMatch(/^right/);
      }, 120_000);

    if (mode === 'accessibility')
      test(
        'halts if the field alters the keys',
        () => expectHalt('keys-altered', /and the field holds/),
        120_000,
      );
    else
      test(
        'halts at a twin that is scrolled away, in a list that lags behind the wheel',
        () => expectHalt('lagging-twin', /one was out of view/),
        120_000,
      );
  });

  describe('at the row', () => {
    beforeAll(hurrying(0), 60_000);

    if (mode === 'accessibility') {
      test(
        'halts at a twin of the very first row that is scrolled away',
        () => expectHalt('hidden-twin', /2 controls .* out of view/, '4001 orders hidden-twin'),
        120_000,
      );
    } else {
      test('outlines twins in the picture of the halt', async () => {
        const frame = await decodePng((await expectHalt('twins', /2 controls/)).lastFrame);
        const rows = [...packed(frame).entries()].flatMap(([at, colour]) =>
          colour === (0xff0000ff | 0) ? Math.floor(at / frame.width) : [],
        );
        const tops = [...new Set(rows)].filter((row) => !rows.includes(row - 1));
        expect(tops).toHaveLength(2);
      }, 120_000);
    }
  });

  describe('at Save', () => {
    beforeAll(hurrying(-1), 60_000);

    const drifts = {
      accessibility: [['row-deleted', /which is not showing/]],
      pixels: [
        ['row-deleted', /to be highlighted/],
        ['field-overwritten', /now shows something else/],
        // A clock, a counter and two focus rings change, and nothing else.
        ['deaf', /to change, and it did not|to be emptied/],
      ],
    };
    test.each(drifts[mode])(
      'writes nothing, and claims nothing, after the drift %s',
      (drift, reason) => expectHalt(drift, reason),
      120_000,
    );
  });
});
