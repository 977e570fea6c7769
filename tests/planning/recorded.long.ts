import { afterAll, expect, test } from '@jest/globals';
import { startDesk } from './desk.ts';
import { readRecorded, recordedToolFile, replaying } from './recorded.ts';
import { scenesOf, toolScenesOf } from './scenes.ts';

const desk = await startDesk();
const recorded = { ...readRecorded(), ...readRecorded(recordedToolFile) };
afterAll(() => desk.stop());

test.each(Object.entries({ ...scenesOf(desk, 'openai/relay'), ...toolScenesOf(desk, 'anthropic/relay') }))(
  'the recorded replies do for %s',
  async (name, play) => {
    desk.server.reset();
    desk.server.script(...recorded[name].map(replaying));
    const { passed, seen } = await play({});
    expect(passed || seen).toBe(true);
    expect(desk.server.requests).toHaveLength(recorded[name].length);
  },
  120_000,
);
