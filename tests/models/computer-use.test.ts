import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { Budget } from '../../activities/models/budget.ts';
import { WrittenPoint } from '../../activities/models/computer/gestures.ts';
import { shownSize } from '../../activities/models/computer/view.ts';
import { blank, modelRig, prompt } from './support.ts';

const { server, open } = await modelRig();
const [small, large] = [await blank(1280, 720), await blank(3840, 2160)];

const calling = (...calls) => ({ toolCalls: calls.map(([name, input = {}]) => ({ name, input })) });
const click = (x, y, others = {}) => ({ kind: 'click', at: { x, y }, button: 'left', count: 1, ...others });
const key = (name, ...modifiers) => ({ kind: 'key', key: name, ...(modifiers.length > 0 && { modifiers }) });
const points = (...pairs) => pairs.map(([x, y]) => ({ x, y }));

async function act(protocol, answer, { screen = small, pointer, settings = {} } = {}) {
  server.always(answer);
  return (await open(protocol, settings)).act({ ...prompt, screen, pointer }, { budget: new Budget() });
}

test.each([
  [
    'responses',
    ['click', { x: 5, y: 6, button: 'back', keys: ['CTRL'] }],
    [click(5, 6, { button: 'back', modifiers: ['Control'] })],
  ],
  ['responses', ['click', { x: 5, y: 6, button: 'wheel', keys: null }], [click(5, 6, { button: 'middle' })]],
  [
    'responses',
    ['drag', { path: points([1, 1], [9, 4], [20, 2]) }],
    [{ kind: 'drag', button: 'left', path: points([1, 1], [9, 4], [20, 2]) }],
  ],
  ['responses', ['keypress', { keys: ['CTRL', 'SHIFT', 'S'] }], [key('s', 'Control', 'Shift')]],
  ['anthropic', ['left_click', { coordinate: '[681, 470]' }], [click(681, 470)]],
  ['anthropic', ['left_click', {}], [click(500, 500)]],
  [
    'anthropic',
    ['triple_click', { coordinate: [3, 4], text: 'shift' }],
    [click(3, 4, { count: 3, modifiers: ['Shift'] })],
  ],
  [
    'anthropic',
    ['left_click_drag', { start_coordinate: [10, 10], coordinate: [100, 100], text: 'ctrl' }],
    [{ kind: 'drag', button: 'left', path: points([10, 10], [100, 100]), modifiers: ['Control'] }],
  ],
  ['anthropic', ['key', { text: 'ctrl++' }], [key('+', 'Control')]],
  ['anthropic', ['key', { text: 'Page_Down', repeat: 2 }], [{ ...key('PageDown'), times: 2 }]],
  ['gemini', ['click', { x: 999, y: 999, intent: 'corner' }], [click(1279, 719)]],
  ['gemini', ['type', { text: '${a}' }], [{ kind: 'type', text: '${a}' }]],
  [
    'gemini',
    ['type_text_at', { x: 500, y: 500, text: 'a', press_enter: true }],
    [click(640, 360, { count: 3 }), { kind: 'type', text: 'a' }, key('Enter')],
  ],
  [
    'gemini',
    ['drag_and_drop', { start_x: 0, start_y: 0, end_x: 500, end_y: 250 }],
    [{ kind: 'drag', button: 'left', path: points([0, 0], [640, 180]) }],
  ],
])('%s: %j', async (protocol, call, actions) => {
  expect((await act(protocol, calling(call), { pointer: { x: 500, y: 500 } })).actions).toEqual(actions);
});

test('thousandths are of the whole picture, rounded once', async () => {
  expect((await act('gemini', calling(['click', { x: 311, y: 84 }]), { screen: large })).actions).toEqual([
    click(1194, 181),
  ]);
  const written = { json: { actions: [{ kind: 'click', at: [311, 84] }] } };
  const settings = { REPRISE_MODEL_COORDINATES: 'thousandths' };
  expect((await act('chat', written, { screen: large, settings })).actions).toEqual([click(1194, 181)]);
});

test.each([
  ['responses', ['scroll', { x: 143, y: 0, scroll_x: 0, scroll_y: 300 }], 384],
  ['anthropic', ['scroll', { coordinate: [143, 0], scroll_direction: 'down', scroll_amount: 3 }], 384],
  ['gemini', ['scroll', { x: 100, y: 0, direction: 'down' }], 384],
])('%s: a point is scaled with the picture, and a distance is not', async (protocol, call, x) => {
  const { actions } = await act(protocol, calling(call), { screen: large });
  expect(await sharp(server.requests[0].images[0]).metadata()).toMatchObject({ width: 1429, height: 804 });
  expect(actions).toEqual([{ kind: 'scroll', at: { x, y: 0 }, notches: { x: 0, y: 3 } }]);
});

test.each([
  ['responses', calling(['type', { text: 'a' }], ['click', { x: 5000, y: 10 }])],
  ['responses', calling(['click', { button: 'left' }])],
  ['responses', calling(['keypress', { keys: ['A', 'B'] }])],
  ['anthropic', calling(['left_click', {}])],
  ['anthropic', calling(['left_click', '{"coordinate": [681, 47'])],
  ['anthropic', calling(['left_mouse_down'])],
  ['gemini', calling(['click', { x: 1000, y: 5 }])],
  ['gemini', calling(['constructor'])],
  ['chat', { text: '{"actions":[{"kind":"type","text":"unfinis' }],
  ['chat', { json: { actions: [{ kind: 'click', at: '(681, 47' }] } }],
  ['chat', { text: '[{"Type":"Type"}]' }],
])('%s: gives no actions for %j', async (protocol, answer) => {
  await expect(act(protocol, answer)).rejects.toMatchObject({ kind: 'malformed' });
  expect(server.requests.length).toBeLessThanOrEqual(2);
});

test.each([
  ['responses', 'screenshot', ['click', { x: 0, y: 0 }], 'computer_call_output'],
  [
    'anthropic',
    'screenshot',
    ['left_click', { coordinate: [0, 0] }],
    '"tool_use_id":"toolu_0","toolset_name":"computer"',
  ],
  ['gemini', 'take_screenshot', ['click', { x: 0, y: 0 }], 'functionResponse'],
])(
  '%s: answers a wish to see the screen, and ends a plan at the next',
  async (protocol, look, call, answered) => {
    server.script(calling([look]));
    expect((await act(protocol, calling(call, [look], call))).actions).toEqual([click(0, 0)]);
    expect(server.requests[1].bytes.toString()).toContain(answered);
  },
);

test.each(['responses', 'gemini'])("%s: passes on the provider's caution", async (protocol) => {
  const plan = await act(protocol, { ...calling(['click', { x: 1, y: 1 }]), caution: 'This pays a bill.' });
  expect(plan.caution).toBe('This pays a bill.');
});

test('a model with no tool writes our own vocabulary', async () => {
  const actions = [
    { kind: 'click', at: '<|box_start|>(10,20),(30,40)<|box_end|>' },
    { kind: 'key', key: 'ctrl+A' },
  ];
  expect((await act('chat', { json: { actions } })).actions).toEqual([click(20, 30), key('a', 'Control')]);
  expect(server.requests[0].text).toContain('x from 0 to 1279');
});

test('no piece of a written point is read as a point', () =>
  fc.assert(
    fc.property(fc.nat(4000), fc.nat(4000), fc.nat(), (x, y, cut) => {
      const text = `[${x}, ${y}]`;
      expect(WrittenPoint.parse(text)).toEqual({ x, y });
      expect(WrittenPoint.safeParse(text.slice(0, cut % text.length)).success).toBe(false);
    }),
    { seed: 6 },
  ));

test('no picture is shown at a size that a provider would change', () =>
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 12_000 }), fc.integer({ min: 1, max: 12_000 }), (width, height) => {
      const shown = shownSize({ width, height });
      expect(Math.max(shown.width, shown.height)).toBeLessThanOrEqual(1568);
      expect(shown.width * shown.height).toBeLessThan(1_151_000);
    }),
    { seed: 6 },
  ));
