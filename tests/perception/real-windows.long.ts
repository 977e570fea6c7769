import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { centreOf, contains, grow } from '../../artifacts-schema/geometry.ts';
import { changedAreas } from '../../targets/perception/changes.ts';
import { choosePicture } from '../../targets/perception/choose-picture.ts';
import { findPicture } from '../../targets/perception/find-picture.ts';
import { findText } from '../../targets/perception/find-text.ts';
import { echoOf } from '../../targets/perception/masked-echo.ts';
import { releaseOcr } from '../../targets/perception/ocr-engine.ts';
import { readText, textAt } from '../../targets/perception/read-text.ts';
import { showsText } from '../../targets/perception/shows-text.ts';
import { startTestDesktop } from '../support/desktop.ts';
import { trials } from './trials/all.ts';
import { button, entry, label, openStage, toolkits } from './trials/stage.ts';
import { runTrial } from './trials/trial.ts';

const look = { font: 'DejaVu Sans', size: 13 };

let desktop;
beforeAll(async () => {
  desktop = await startTestDesktop();
  await desktop.run('xdotool', 'mousemove', 1200, 750);
});
afterAll(async () => {
  await releaseOcr();
  await desktop.stop();
});

describe.each(toolkits)('in %s', (toolkit) => {
  let stage;
  beforeAll(() => {
    stage = openStage(toolkit, desktop.env);
  });
  afterAll(() => stage.close());

  const field = (state) =>
    stage.show(look, [[label('Value'), entry({ id: 'field', focused: true, ...state })]]);
  const shows = async (state, typed) => {
    const { frame, area } = await field(state);
    return showsText(frame, area('field'), typed);
  };
  const choose = ({ frame, area }, id, volatile = []) =>
    choosePicture({ at: frame, earlier: [] }, centreOf(area(id)), volatile);

  test.each(Object.entries(trials))('trials of %s are never wrong, and mostly right', async (_, trial) => {
    const outcomes = await runTrial(trial, stage, [1, 2, 3]);
    expect(outcomes.filter(({ result }) => result === 'wrong')).toEqual([]);
    expect(outcomes.filter(({ result }) => result === 'right').length).toBeGreaterThanOrEqual(
      outcomes.length * 0.66,
    );
  });

  test('the picture of a blank entry takes in its label and no other row', async () => {
    const shot = await stage.show(
      look,
      ['Name', 'City', 'Notes'].map((name) => [label(name, { id: `${name} label` }), entry({ id: name })]),
    );
    const { pixels } = choose(shot, 'City');
    const [place, ...others] = await findPicture(shot.frame, pixels);
    expect(others).toEqual([]);
    expect(contains(place, centreOf(shot.area('City label')))).toBe(true);
    expect(pixels.height).toBeLessThanOrEqual(shot.area('City').height);
  });

  test('a typed value is left out of a picture, so a longer one matches', async () => {
    const shot = await field({ text: 'Ann' });
    const { x, y, height } = grow(shot.area('field'), -5);
    const { pixels } = choose(shot, 'field', [{ x, y, width: 30, height }]);
    expect(await findPicture((await field({ text: 'Bartholomew Higgs' })).frame, pixels)).toHaveLength(1);
  });

  test('a caption that appears twice is found twice', async () => {
    const { pixels } = choose(await stage.show(look, [[button('Save', { id: 'save' })]]), 'save');
    const { frame } = await stage.show(look, [[button('Save')], [button('Save', { hovered: true })]]);
    expect(await findPicture(frame, pixels)).toHaveLength(2);
  });

  test('a ticked box is not the box that was clear', async () => {
    const box = (selected) => stage.show(look, [[{ kind: 'check', id: 'box', text: 'Rush', selected }]]);
    const clear = await box(false);
    const { x } = clear.area('box');
    const { pixels } = choosePicture(
      { at: clear.frame, earlier: [] },
      { x: x + 11, y: centreOf(clear.area('box')).y },
      [],
    );

    expect(await findPicture(clear.frame, pixels)).toHaveLength(1);
    expect(await findPicture((await box(true)).frame, pixels)).toEqual([]);
  });

  test('entries with nothing to tell them apart have no picture', async () => {
    expect(
      choose(await stage.show(look, [[entry()], [entry({ id: 'second' })], [entry()]]), 'second'),
    ).toBeUndefined();
  });

  test('a larger heading is not a button at another scale', async () => {
    const form = [[label('Customer')], [label('Delivery date')], [label('Notes')]];
    const { pixels, point } = choose(
      await stage.show(look, [...form, [button('Save', { id: 'save' })]]),
      'save',
    );
    const { frame } = await stage.show(look, [...form, [label('Save', { scale: 1.5 })]]);
    expect((await findText(frame, 'Save')).matches).toHaveLength(1);
    expect(await findPicture(frame, pixels, point)).toEqual([]);
  });

  test('typing that draws nothing has no echo', async () => {
    const [before, after] = [await field({ focused: false }), await field({})];
    expect(changedAreas(before.frame, after.frame)).not.toEqual([]);
    expect(echoOf(before.frame, after.frame, 'hunter2')).toBe('none');
  });

  test('more characters after those already masked are masked', async () => {
    const [before, after] = [
      await field({ mask: '*', text: 'abc' }),
      await field({ mask: '*', text: 'abcdefgh' }),
    ];
    expect(echoOf(before.frame, after.frame, 'defgh')).toBe('masked');
  });

  test('an identifier is told from its twins', async () => {
    const cells = [
      ['AO1234', 'Phil Smith'],
      ['A01234', 'Philip'],
      ['A0l234', 'Phil'],
    ];
    const { frame, area } = await stage.show(look, [[{ kind: 'table', cells, selectedRow: 1 }]]);
    for (const [text, cell] of [
      ['A01234', '1,0'],
      ['AO1234', '0,0'],
      ['Phil', '2,1'],
    ]) {
      const { matches, unsure } = await findText(frame, text);
      expect(matches.map((match) => contains(area(cell), centreOf(match)))).toEqual([true]);
      expect(unsure).toEqual([]);
    }
    expect(await findText(frame, 'Phi')).toEqual({ matches: [], unsure: [] });
    expect(await findText(frame, 'Smith')).toEqual({ matches: [], unsure: [] });
  });

  test('an area is read line by line, and a blank place has no text', async () => {
    const { frame } = await stage.show(look, [
      [label('Invoice'), label('INV-2041')],
      [label('Total'), label('318.75')],
    ]);
    expect(await readText(frame, { x: 0, y: 0, width: 400, height: 200 })).toBe(
      'Invoice INV-2041\nTotal 318.75',
    );
    expect(await textAt(frame, { x: 500, y: 400 })).toBeUndefined();
    expect(await readText(frame, { x: 900, y: 900, width: 50, height: 20 })).toBe('');
  });

  test.each([
    [
      'yes',
      { text: 'Leave at the side door before noon please' },
      'Leave at the side door before noon please',
    ],
    ['yes', { text: 'Anna Lee', selected: true }, 'Anna Lee'],
    ['no', { text: '' }, 'Anna Lee'],
    ['no', { text: 'nna Leeson' }, 'Anna Leeson'],
    ['no', { text: 'INV06159' }, 'INV-6159'],
    ['no', { text: '70820-02-06' }, '07082026'],
    ['unsure', { text: 'Привет мир' }, 'Привет мир'],
    ['unsure', { text: 'hunter22', mask: '●' }, 'hunter22'],
    ['unsure', { text: 'ANNA LEE' }, 'anna lee'],
  ])('reads back %s for %j after typing %j', async (expected, state, typed) => {
    expect(await shows(state, typed)).toBe(expected);
  });

  test('reading starts again after the engine is released', async () => {
    await releaseOcr();
    expect(await shows({ text: `Released ${toolkit}` }, `Released ${toolkit}`)).toBe('yes');
  });
});
