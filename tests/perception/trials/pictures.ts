import sharp from 'sharp';
import { centreOf, contains, grow, type Point, type Rect } from '../../../artifacts-schema/geometry.ts';
import { choosePicture, type ChosenPicture } from '../../../targets/perception/choose-picture.ts';
import { findPicture } from '../../../targets/perception/find-picture.ts';
import { crop, type Pixels } from '../../../targets/perception/pixels.ts';
import { button, entry, label, type Control, type Look, type Shot } from './stage.ts';
import { timed, type Dice, type Outcome, type Trial } from './trial.ts';

const captionTwins = [
  ['Save', 'Sale'],
  ['Save', 'Save As'],
  ['Post', 'Past'],
  ['Phil', 'Philip'],
  ['Neil', 'Nell'],
  ['Order 1001', 'Order 1007'],
  ['A01234', 'AO1234'],
  ['Pay 1.50', 'Pay 1,50'],
  ['Add', 'Add all'],
  ['Item 68', 'Item 86'],
  ['Send', 'Resend'],
  ['Plan E', 'Plan F'],
] as const;
const labelTwins = [
  ['Qty 1', 'Qty 2'],
  ['Name', 'Last Name'],
  ['Line 13:', 'Line 18:'],
  ['Price', 'Prize'],
  ['Address', 'Address 2'],
] as const;
const otherLabels = ['Customer', 'City', 'Delivery date', 'Notes'];

/** Looks for a picture and judges where the click would land. With no `target`, any match is wrong. */
async function attempt(
  kind: string,
  picture: ChosenPicture | undefined,
  frame: Pixels,
  target: Rect | undefined,
  detail: string,
): Promise<Outcome> {
  const [places, ms] = await timed(() => (picture ? findPicture(frame, picture.pixels, picture.point) : []));
  const clicks = places.flatMap((place) => (picture ? [clickIn(place, picture)] : []));
  const isWrong = clicks.some((click) => !target || !contains(target, click));
  const result = isWrong ? 'wrong' : clicks.length === (target ? 1 : 0) ? 'right' : 'missed';
  return { kind, result, ms, frame, detail: picture ? detail : `no picture: ${detail}` };
}

const clickIn = (place: Rect, { pixels, point }: ChosenPicture): Point => ({
  x: place.x + (point.x * place.width) / pixels.width,
  y: place.y + (point.y * place.height) / pixels.height,
});

function demonstrate({ frame, area }: Shot, dice: Dice, earlier: Pixels[] = [], volatile: Rect[] = []) {
  const { x, y, width, height } = grow(area('target'), -6);
  const point = { x: x + dice.between(0, width - 1), y: y + dice.between(0, height - 1) };
  return choosePicture({ at: frame, earlier }, point, volatile);
}

function redrawn(frame: Pixels, area: Rect, patch: Uint8Array): Pixels {
  const data = new Uint8Array(frame.data);
  for (let y = 0; y < area.height; y++) {
    data.set(
      patch.subarray(y * area.width * 4, (y + 1) * area.width * 4),
      ((area.y + y) * frame.width + area.x) * 4,
    );
  }
  return { ...frame, data };
}

async function blurred(frame: Pixels, area: Rect): Promise<Pixels> {
  const { width, height, data } = crop(frame, area);
  return redrawn(
    frame,
    area,
    await sharp(data, { raw: { width, height, channels: 4 } })
      .blur(1)
      .raw()
      .toBuffer(),
  );
}

function halfPainted(frame: Pixels, area: Rect): Pixels {
  const lower = { ...area, y: centreOf(area).y, height: area.height >> 1 };
  return redrawn(frame, lower, crop(frame, { ...lower, y: frame.height - lower.height }).data);
}

const drifts = (look: Look, dice: Dice): [string, Look][] => [
  ['other theme', { ...look, dark: !look.dark }],
  ['other scale', { ...look, scale: dice.pick([1.25, 1.5, 2]) }],
];

export const buttonTrial: Trial = async function* (stage, dice) {
  const look = dice.look();
  const [caption = '', twin = ''] = dice.shuffle(dice.pick(captionTwins));
  const detail = `${caption} / ${twin} ${JSON.stringify(look)}`;
  const target = (state?: Partial<Control>) => button(caption, { id: 'target', ...state });
  const show = (buttons: Control[], drifted = look) =>
    stage.show({ ...drifted, margin: dice.between(4, 40) }, [
      [label('Orders'), entry()],
      ...dice.shuffle([...buttons, button('Close')]).map((one) => [one]),
    ]);
  const picture = demonstrate(
    await show([target({ hovered: true, focused: dice.pick([true, false]) })]),
    dice,
  );
  const find = (kind: string, shot: Shot) => attempt(kind, picture, shot.frame, shot.area('target'), detail);
  const refuse = (kind: string, frame: Pixels) => attempt(kind, picture, frame, undefined, detail);

  const resting = await show([target(), button(twin), button(caption, { disabled: true })]);
  yield find('button among twins', resting);
  yield find('button with focus', await show([target({ focused: true }), button(twin, { hovered: true })]));
  const enlarged = { ...look, scale: 1.5 };
  yield refuse(
    'button disabled at another scale',
    (await show([target({ disabled: true }), button(twin)], enlarged)).frame,
  );
  const large = await show([target(), button(twin)], enlarged);
  yield refuse('button blurred at another scale', await blurred(large.frame, large.area('target')));
  yield refuse('button blurred', await blurred(resting.frame, resting.area('target')));
  yield refuse('button half painted', halfPainted(resting.frame, resting.area('target')));
  for (const [kind, drifted] of drifts(look, dice)) {
    yield find(
      `button in ${kind}`,
      await show([target(), button(twin), button(caption, { disabled: true })], drifted),
    );
  }
};

export const fieldTrial: Trial = async function* (stage, dice) {
  const look = dice.look();
  const [name = '', twin = ''] = dice.shuffle(dice.pick(labelTwins));
  const isLabelAbove = dice.between(0, 2) === 0;
  const detail = `${name} / ${twin} ${isLabelAbove ? 'above' : 'left'} ${JSON.stringify(look)}`;
  const show = (names: string[], state: (name: string) => Partial<Control>, drifted = look) => {
    const fields = dice
      .shuffle(names)
      .map((text) => [label(text), entry({ id: text === name ? 'target' : text, ...state(text) })]);
    return stage.show(
      { ...drifted, margin: dice.between(4, 30) },
      isLabelAbove ? fields.flat().map((one) => [one]) : fields,
    );
  };
  const names = [name, twin, ...otherLabels.slice(1)];
  const focused = dice.pick(['City', name]);
  const shown = await show(names, (text) => ({
    text: text === 'City' ? 'Leeds' : '',
    focused: text === focused,
  }));
  const picture = demonstrate(shown, dice, [], [grow(shown.area('City'), -4)]);
  const find = (kind: string, shot: Shot) => attempt(kind, picture, shot.frame, shot.area('target'), detail);

  yield find(
    'field, reordered',
    await show(names, (text) => (text === name ? {} : { text: dice.string('abcde 123', 12) })),
  );
  yield find('field with focus', await show(names, (text) => ({ focused: text === name })));
  yield attempt(
    'field removed at another scale',
    picture,
    (await show([twin, ...otherLabels], () => ({}), { ...look, scale: 1.25 })).frame,
    undefined,
    detail,
  );
  yield attempt(
    'field removed',
    picture,
    (await show([twin, ...otherLabels], () => ({}))).frame,
    undefined,
    detail,
  );
  for (const [kind, drifted] of drifts(look, dice))
    yield find(`field in ${kind}`, await show(names, () => ({}), drifted));
};

export const rowTrial: Trial = async function* (stage, dice) {
  const look = dice.look();
  const [wanted = '', ...others] = dice.shuffle(['1001', '1007', '1010', '7001', '1061', '1081']);
  const detail = `${wanted} ${JSON.stringify(look)}`;
  const show = (ids: string[], state: (id: string) => string) =>
    stage.show(
      look,
      dice
        .shuffle(ids)
        .map((id) => [
          label(id),
          label('Acme Trading Company'),
          label(state(id)),
          button('Delete', id === wanted ? { id: 'target' } : {}),
        ]),
    );
  const picture = demonstrate(
    await show([wanted, ...others], (id) => (id === wanted ? 'open' : 'paid')),
    dice,
  );
  const sorted = await show([wanted, ...others], (id) => (id === others[0] ? 'paid' : 'open'));
  yield attempt('row, re-sorted', picture, sorted.frame, sorted.area('target'), detail);
  // The other rows have the same button, and theirs are sharp.
  const smeared = await blurred(sorted.frame, sorted.area('target'));
  yield attempt('row with its button blurred', picture, smeared, undefined, detail);
  const unfinished = halfPainted(sorted.frame, sorted.area('target'));
  yield attempt('row with its button half painted', picture, unfinished, undefined, detail);
  yield attempt('row deleted', picture, (await show(others, () => 'open')).frame, undefined, detail);
};

export const checkBoxTrial: Trial = async function* (stage, dice) {
  const look = dice.look();
  const show = (state: Partial<Control>) => {
    const boxes: Control[] = [
      { kind: 'check', id: 'target', text: 'Rush 1', ...state },
      { kind: 'check', text: 'Rush 2' },
      { kind: 'check', text: 'Gift' },
    ];
    return stage.show(
      look,
      dice.shuffle(boxes).map((box) => [box]),
    );
  };
  const picture = demonstrate(await show({ hovered: true }), dice);
  for (const focused of [false, true]) {
    const { frame, area } = await show({ focused });
    yield attempt(
      focused ? 'check box with focus' : 'check box at rest',
      picture,
      frame,
      area('target'),
      JSON.stringify(look),
    );
  }
};

export const listTrial: Trial = async function* (stage, dice) {
  const look = dice.look();
  const names = dice.shuffle(['Phil', 'Philip', 'Phil Smith', 'Joan', 'John']);
  const cells = (order: string[]) => order.map((name) => [name]);
  const wasSelected = dice.pick([true, false]);
  const shown = await stage.show(look, [
    [{ kind: 'table', cells: cells(names), selectedRow: wasSelected ? 0 : 1 }],
  ]);
  const picture = demonstrate({ ...shown, area: () => shown.area('0,0') }, dice);
  const { frame, area } = await stage.show(look, [
    [{ kind: 'table', cells: cells(names.toReversed()), selectedRow: wasSelected ? 3 : 4 }],
  ]);
  yield attempt(
    'list entry, selection changed',
    picture,
    frame,
    area('4,0'),
    `${names[0]} ${JSON.stringify(look)}`,
  );
};

export const canvasTrial: Trial = async function* (stage, dice) {
  const look = dice.look();
  const show = (margin: number) =>
    stage.show({ ...look, margin }, [
      [label('Signature')],
      [{ kind: 'canvas', id: 'target' }],
      [button('Clear')],
    ]);
  const [shown, moved] = [await show(10), await show(50)];
  const point = centreOf(shown.area('target'));
  const picture = choosePicture({ at: shown.frame, earlier: [] }, point, []);
  const expected = { ...centreOf(moved.area('target')), width: 1, height: 1 };
  yield attempt('canvas, moved', picture, moved.frame, expected, JSON.stringify(look));
};
