import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { IdleWatch } from '../../targets/macos/idle-watch.ts';

let last;
let keysDown;
let watch;
let heard;

beforeEach(() => {
  jest.useFakeTimers();
  jest.advanceTimersByTime(10_000);
  [last, keysDown, heard] = [{ key: performance.now() - 20, pointer: 0 }, [], []];
  watch = new IdleWatch({
    keyboardMs: () => performance.now() - last.key,
    pointerMs: () => performance.now() - last.pointer,
    keysDown: () => keysDown,
    pointer: async () => ({ x: 5, y: 6 }),
  });
  watch.listen((event) => heard.push(event));
});
afterEach(() => jest.useRealTimers());

const pass = (ms) => jest.advanceTimersByTimeAsync(ms);
const pressKey = () => void (last.key = performance.now());

test('ignores the key that came before it listened, and our own events even when they arrive late', async () => {
  for (let lateMs = 0; lateMs <= 9; lateMs++) {
    await watch.send(() => setTimeout(pressKey, lateMs));
    await pass(25);
  }
  expect(heard).toEqual([]);
});

test('reports, once, a move between two of our events, before the second can cover it', async () => {
  await watch.send(pressKey);
  await pass(13);
  last.pointer = performance.now();
  const heardBeforeSending = [];
  await watch.send(() => heardBeforeSending.push(...heard));
  await pass(100);
  expect(heardBeforeSending).toEqual([{ kind: 'move', at: { x: 5, y: 6 } }]);
  expect(heard).toHaveLength(1);
});

test('names the stop key', async () => {
  await pass(50);
  pressKey();
  keysDown = ['F9'];
  await pass(50);
  expect(heard).toMatchObject([{ kind: 'key', down: true, key: 'F9' }]);
});

test('hears the stop key even in the instant after our own event', async () => {
  await watch.send(pressKey);
  await pass(1);
  pressKey();
  keysDown = ['F9'];
  await pass(50);
  expect(heard).toMatchObject([{ key: 'F9' }]);
});

test('does not take a key that we hold for the stop key', async () => {
  await watch.send(() => ((keysDown = ['F9']), pressKey()), 'F9');
  await pass(50);
  expect(heard).toEqual([]);
});
