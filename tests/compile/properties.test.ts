import { expect, test } from '@jest/globals';
import {
  array,
  assert,
  boolean,
  constantFrom,
  integer,
  nat,
  property,
  string,
  stringMatching,
  tuple,
} from 'fast-check';
import { withValueMended } from '../../activities/compile/sayings.ts';
import { bindValues } from '../../activities/compile/binding.ts';
import { insertedBetween } from '../../activities/compile/entries.ts';
import { readGestures } from '../../activities/compile/gestures.ts';
import { echoPattern, messagePattern, withCountersFree } from '../../activities/compile/patterns.ts';
import { splitReading } from '../../activities/compile/reads.ts';
import { fill, literal, matches, parametersIn } from '../../artifacts-schema/template.ts';

const seeded = { seed: 20_270_102, numRuns: 300 };
const awkward = string({
  unit: constantFrom('$', '{', '}', '*', '#', 'a', 'é', '1', '7', ' ', '-', '.', '/', '给', '🙂', '\n'),
});

test('any text is a template for itself', async () => {
  await assert(
    property(awkward, (text) => {
      expect(fill(literal(text), {})).toBe(text);
      expect(matches(literal(text), {}, text)).toBe(true);
      expect(matches(literal(text), {}, `${text}x`)).toBe(false);
    }),
    seeded,
  );
});

test('filling a bound text with the demonstrated values gives it back, however doubts are settled', async () => {
  await assert(
    property(awkward, awkward, awkward, awkward, boolean(), (a, b, lead, tail, bold) => {
      const text = lead + a + tail + b;
      const template = bindValues(text, { a, b }, ({ parameters }) => (bold ? parameters[0] : undefined));
      expect(fill(template, { a, b })).toBe(text);
    }),
    seeded,
  );
});

test('a value never binds inside a longer word', async () => {
  const word = stringMatching(/^[a-z0-9]{1,6}$/);
  await assert(
    property(word, word, (value, more) => {
      expect(parametersIn(bindValues(`${value}${more} ${more}${value}`, { value }, () => 'value'))).toEqual(
        [],
      );
    }),
    seeded,
  );
});

test.each([
  ['INV-1001', { qty: '1' }, 'INV-1001', 0],
  ['1 box', { qty: '1' }, '${qty} box', 0],
  ['1.50', { qty: '1' }, '1.50', 1],
  ['/notes/report.txt', { name: 'report' }, '/notes/${name}.txt', 0],
  ['Anne-Marie', { name: 'Anne' }, 'Anne-Marie', 1],
  ['5', { qty: '5', price: '5' }, '5', 1],
  ['Ada Byron', { first: 'Ada', full: 'Ada Byron' }, '${full}', 0],
])('%s with %j binds as %s with %d doubts', (text, values, template, doubts) => {
  const asked = [];
  expect(bindValues(text, values, (doubt) => void asked.push(doubt))).toBe(template);
  expect(asked).toHaveLength(doubts);
});

test('a pattern made from what an application said fits that same text', async () => {
  await assert(
    property(awkward, array(awkward, { maxLength: 2 }), (said, typed) => {
      for (const pattern of [
        echoPattern(said, typed),
        messagePattern(said, typed),
        withCountersFree(literal(said)),
      ]) {
        expect(matches(pattern ?? '${*}', {}, said)).toBe(true);
      }
    }),
    seeded,
  );
});

test.each([
  ['Saved order 12', 'Saved orders 13', 'Error in order 13'],
  ['Order 12 saved', 'Order 1300 saved', 'Order 13 failed'],
  ['Saved Ada (London)', 'Saved Grace (Boston)', 'Could not save Grace'],
  ['1 row written', '2 rows written', '2 rows rejected'],
])('the message "%s" stands for "%s" and not for "%s"', (said, alike, other) => {
  const pattern = messagePattern(said, ['Ada']);
  expect([matches(pattern, {}, alike), matches(pattern, {}, other)]).toEqual([true, false]);
});

test('what was inserted is found again', async () => {
  await assert(
    property(awkward, awkward, stringMatching(/^[A-Z]{0,8}$/), (head, tail, text) => {
      expect(insertedBetween(head + tail, head + text + tail)).toBe(text);
    }),
    seeded,
  );
});

const window = { id: '1', kind: 'main' };
const traceOf = (inputs) =>
  inputs.map(([input, timeMs = 0], id) => ({ id, timeMs, kind: 'input', window, input }));
const key = (name, down = true, modifiers = []) => ({
  kind: 'key',
  down,
  key: name,
  code: name.codePointAt(0),
  modifiers,
  text: down && name.length === 1 && modifiers.length === 0 ? name : undefined,
});
const read = (inputs) => readGestures(traceOf(inputs), () => false);

test('typing is recovered through slips, corrections behind the caret, rollover and pauses', async () => {
  const letter = constantFrom(...'abcdefgh'.split(''));
  const slip = constantFrom('none', 'backspace', 'skipped', 'selected');
  await assert(
    property(array(tuple(letter, letter, slip, boolean(), nat(60_000)), { minLength: 1 }), (pairs) => {
      const inputs = pairs.flatMap(([first, second, how, rolled, timeMs]) => {
        const presses = {
          none: [key(first), key(second)],
          backspace: [key(first), key('z'), key('Backspace'), key(second)],
          skipped: [key(second), key('ArrowLeft'), key(first), key('End')],
          selected: [key(first), key('z'), key('ArrowLeft', true, ['Shift']), key(second)],
        }[how];
        const releases = presses.map((press) => key(press.key, false));
        return (
          rolled ? [...presses, ...releases] : presses.flatMap((press, index) => [press, releases[index]])
        ).map((input) => [input, timeMs]);
      });
      expect(read(inputs)).toMatchObject([
        { kind: 'type', text: pairs.map(([first, second]) => first + second).join('') },
      ]);
    }),
    seeded,
  );
});

test('a shortcut whose modifier is let go first types nothing, even if its key repeats', () => {
  const inputs = [
    key('Control'),
    key('s', true, ['Control']),
    key('Control', false),
    key('s'),
    key('s', false),
  ];
  expect(read(inputs.map((input) => [input]))).toMatchObject([
    { kind: 'key', key: 's', modifiers: ['Control'] },
  ]);
});

test('quick clicks from an unsteady hand count as one gesture, and every press is cited once', async () => {
  const jitter = integer({ min: -1, max: 1 });
  await assert(
    property(
      array(tuple(integer({ min: 1, max: 3 }), jitter, jitter), { minLength: 1, maxLength: 8 }),
      (groups) => {
        const edge = (down, x, y) => ({ kind: 'button', down, button: 'left', at: { x, y }, modifiers: [] });
        const inputs = groups.flatMap(([count, dx, dy], group) =>
          Array.from({ length: count }, (_, click) => group * 5000 + click * 200).flatMap((timeMs, click) => [
            [edge(true, dx * click, 0), timeMs],
            [edge(false, dx * click, dy), timeMs + 60],
          ]),
        );
        const gestures = read(inputs);
        expect(gestures).toMatchObject(groups.map(([count]) => ({ kind: 'click', count })));
        expect(gestures.flatMap(({ events }) => events)).toEqual([...inputs.keys()]);
      },
    ),
    seeded,
  );
});

test('a value that was misread in a dialog is mended, and other words are not', () => {
  const said = 'Tom oer has an overdue tool';
  expect(withValueMended(said, 'Tom Berg')).toBe('Tom Berg has an overdue tool');
  for (const value of ['Priya Nair', 'toll', 'overdraft']) expect(withValueMended(said, value)).toBe(said);
});

test('a count is read without what it counts, and an address whole', () => {
  expect(splitReading('1,204 open orders')).toEqual({ value: '1,204', before: ' open orders' });
  expect(splitReading('12 Mill Lane')).toEqual({ value: '12 Mill Lane' });
});
