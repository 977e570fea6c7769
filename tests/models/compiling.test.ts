import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { readAudioFile, sampleRate, toWav } from '../../activities/narration/audio.ts';
import { standInKey, startModelServer } from '../support/model-server.ts';
import { speechEnv, startMicrophone, synthesise } from '../support/speech.ts';
import { filesUnder, startClassroom } from '../support/teaching.ts';
import { until } from '../support/until.ts';

const server = await startModelServer();
const room = await startClassroom();
const { reprise, xdotool } = room;
const microphone = await startMicrophone(reprise.folder);
Object.assign(reprise.env, server.env, speechEnv, microphone.env);
const form = room.orderForm('gtk');
const withModel = ['compile', 'order', '--model', 'openai/m'];
let plain;

beforeAll(async () => {
  await form.open();
  const { code, stderr } = await room.record('order', ['--narrate', '--language', 'en'], async () => {
    await form.click('Reference');
    await xdotool('type', 'R-17');
    await microphone.say('First I go to the end of the document.');
    await form.click('Save');
    await form.logged(/save/);
  });
  if (code !== 0) throw new Error(stderr);
  plain = await reprise.ok(['compile', 'order']);
}, 600_000);
beforeEach(() => server.reset());
afterAll(() => Promise.all([server.stop(), microphone.stop()]).then(room.stop));

function proposal(others = {}) {
  const intents = [
    { firstStep: 1, lastStep: plain.pack.transitions.length, intent: 'Enter it.', basis: 'observed' },
  ];
  const none = {
    parameters: [],
    judgements: [],
    alsoCommits: [],
    failures: [],
    detours: [],
    uncertainties: [],
    claims: [],
  };
  const episodes = [{ name: 'All of it', preconditions: [], effects: [], intents }];
  return { json: { ...none, instruction: 'Enter an order.', success: 'It is saved.', episodes, ...others } };
}

test('what the microphone heard reaches the model at the step where it was said', async () => {
  const claims = [
    {
      quote: 'go to the end',
      claim: 'It scrolls.',
      verdict: 'rejected',
      reason: 'It does not.',
      steps: [1],
    },
  ];
  server.script(proposal({ claims }));
  const { pack, modelCalls } = await reprise.ok([...withModel, '--effort', 'high']);
  const [{ text, images, body }] = server.requests;
  expect(text).toMatch(/Narration: "[^\n]*go to the end[^\n]*\n## Step \d+: Click the push button "Save"/i);
  expect([images.length > 1, body.reasoning_effort, modelCalls]).toEqual([true, 'high', 1]);
  expect(pack.transitions).toEqual(plain.pack.transitions);
  expect((await reprise.run(['show', 'order'])).stdout).toMatch(
    /Episodes\n +All of it[^]*rejected: It scrolls/,
  );
});

test('the same trace compiles without its narration, and runs with no call', async () => {
  server.script(proposal());
  const { pack, trace } = await reprise.ok([...withModel, '--ignore-narration']);
  expect([trace, pack.interpretation.narration]).toEqual([plain.trace, undefined]);
  expect(server.requests[0].text).not.toMatch(/go to the end/i);
  await reprise.ok(['confirm', 'order']);
  expect(await room.run('order')).toMatchObject({ code: 0, modelCalls: 0 });
  expect([form.rows().length, server.requests.length]).toEqual([2, 1]);
});

test('a run refuses a step that needs judgement, before any input', async () => {
  server.script(
    proposal({
      judgements: [{ firstStep: 1, lastStep: 1, why: 'It varies.', goal: 'Choose.', done: 'Chosen.' }],
    }),
  );
  const { revision } = await reprise.ok(withModel);
  await reprise.ok(['export', 'order', 'exported']);
  expect(await reprise.ok(['import', 'exported'])).toMatchObject({ revision });
  await reprise.ok(['confirm', 'order']);
  const rows = form.rows();
  const { code, stderr } = await reprise.run(['run', 'order']);
  expect([code, form.rows()]).toEqual([2, rows]);
  expect(stderr).toContain('needs judgement at step-1, goal-1');
});

test('Temporal waits as long as Retry-After says, and stores no key', async () => {
  const times = [];
  const timed = (answer) => () => (times.push(Date.now()), answer);
  server.script(
    timed({ status: 429, headers: { 'retry-after': '2' }, body: { message: standInKey } }),
    timed(proposal()),
  );
  const { pack } = await reprise.ok(withModel);
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(2000);
  expect(pack.interpretation.calls.map(({ failure }) => failure)).toEqual(['rate-limited', undefined]);
  expect(filesUnder(reprise.home).filter((file) => readFileSync(file).includes(standInKey))).toEqual([]);
});

test.each([
  ['a wrong key', () => ({ status: 401 }), 1],
  [
    'a reply that twice cites no real step',
    () => proposal({ uncertainties: [{ doubt: 'Hm.', steps: [99] }] }),
    2,
  ],
])('%s is not retried, and leaves the model-free draft', async (_, answer, requests) => {
  server.always(answer);
  const { code, stderr } = await reprise.run(withModel);
  expect([code, server.requests.length]).toEqual([1, requests]);
  expect(stderr).toContain(`model-free draft ${plain.revision.slice(0, 12)}`);
  expect((await reprise.ok(['show', 'order'])).revision).toBe(plain.revision);
});

test('interrupting the command ends the call', async () => {
  server.script({ ...proposal(), fault: 'stall' });
  const compiling = reprise.start(withModel);
  await until(() => server.requests.length === 1);
  compiling.child.kill('SIGINT');
  await compiling.ended;
  await until(() => server.requests[0].closed);
  expect((await reprise.ok(['show', 'order'])).revision).toBe(plain.revision);
});

test('a corrected transcript takes the place of what was heard', async () => {
  const env = { EDITOR: "sed -i -e 's/the end/the top/' -e '$a Never save twice.'" };
  expect(await reprise.ok(['narration', 'order', '--edit'], { env })).toMatchObject({ corrected: true });
  server.script(proposal());
  await reprise.ok(withModel);
  expect(server.requests[0].text).toMatch(/Never save twice[^]*go to the top/);
});

test('an attached file can be transcribed by an endpoint, on the clock of the trace', async () => {
  const attach = ['narration', 'order', '--speech-model', 'openai/whisper-1'];
  const file = await synthesise('Hello there.', join(reprise.folder, 'hello.wav'));
  server.script({ status: 500 });
  expect((await reprise.run([...attach, '--audio', file, '--offset', '60'])).code).toBe(1);
  expect((await reprise.run(withModel)).stderr).toContain('no transcript yet');

  server.script({
    status: 200,
    body: { text: 'Hello there.', segments: [{ text: ' Hello there.', start: 0, end: 1 }] },
  });
  const { segments } = await reprise.ok([...attach, '--transcribe']);
  expect(segments).toMatchObject([{ text: 'Hello there.', during: { endMs: 61_000 } }]);
  expect(server.requests[1].path).toBe('/v1/audio/transcriptions');
  expect(server.requests[1].bytes.includes('WAVEfmt')).toBe(true);
});

test('Whisper times speech in an attached file that is longer than it hears at once', async () => {
  const said = await readAudioFile(
    await synthesise('Open the door, please.', join(reprise.folder, 'door.wav')),
  );
  const sound = new Int16Array(45 * sampleRate);
  for (const second of [0, 40]) sound.set(said, second * sampleRate);
  writeFileSync(join(reprise.folder, 'long.wav'), toWav(sound));
  const { segments } = await reprise.ok(['narration', 'order', '--audio', 'long.wav', '--language', 'en']);
  const heard = segments.map(({ text, during }) => [
    /open the door/i.test(text),
    Math.round(during.startMs / 1000),
  ]);
  expect(heard).toEqual([
    [true, 0],
    [true, 40],
  ]);
});

test('a file that is not sound, or a microphone that is not there, changes nothing', async () => {
  const before = await reprise.ok(['narration', 'order']);
  writeFileSync(join(reprise.folder, 'not.wav'), 'words');
  expect((await reprise.run(['narration', 'order', '--audio', 'not.wav'])).code).toBe(2);
  const env = { REPRISE_MICROPHONE: 'absent' };
  expect((await reprise.run(['record', 'order', '--narrate'], { env })).code).toBe(2);
  expect(await reprise.ok(['narration', 'order'])).toEqual(before);
});
