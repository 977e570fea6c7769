import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { Client, Connection } from '@temporalio/client';
import { keepHistory, payloadsIn } from '../runs/histories.ts';
import { until } from '../support/until.ts';
import { clicking, impatient, impatientForReference, placeIn, plan, startDesk } from './desk.ts';
import { runSolo } from './solo.ts';

let desk, server, form, reprise;
const entered = [['Phil Ross', 'INV-7']];

beforeAll(async () => {
  desk = await startDesk();
  ({ server, form, reprise } = desk);
  await desk.adopt('quick', impatient);
}, 120_000);
afterAll(() => desk.stop());
beforeEach(() => {
  server.reset();
  form.drift();
  form.takeLog();
});

const startRun = (name: string) => reprise.start([...desk.runArguments(name), '--json'], { env: server.env });

test('asks once about a notice, and not at all once what it learned is confirmed', async () => {
  await desk.adopt('learner');
  form.drift('notice');
  server.script(clicking('push button "OK"', 'closes'));
  const first = await desk.run('learner');
  expect(first).toMatchObject({ outcome: 'verified', modelCalls: 1, written: entered });
  expect(first.agent.calls).toMatchObject([
    { model: 'openai/fast', purpose: 'recovery', tokens: { output: 20 } },
  ]);
  expect(server.requests[0].text).toMatch(/Prices change on Monday/);
  expect(server.requests[0].images).toHaveLength(1);

  await reprise.ok(['confirm', 'learner']);
  const second = await desk.run('learner');
  expect(second).toMatchObject({
    outcome: 'verified',
    modelCalls: 0,
    revision: first.agent.learned,
    written: entered,
  });
  expect(server.requests).toHaveLength(1);
});

test('holds a commit that was not taught until a person names its hash, whatever the model calls it', async () => {
  form.drift('question');
  server.script(clicking('push button "Yes"', 'closes', 'look'), clicking('push button "OK"', 'closes'));
  const running = startRun('learner');
  const [, runId, hash] = await until(() => /reprise approve (\S+) (\w+)/.exec(running.output.stderr));
  expect((await reprise.json(['approve', runId, '0123456789ab'])).code).toBe(2);
  expect(form.takeLog()).toEqual([]);
  await reprise.ok(['approve', runId, hash]);
  expect(JSON.parse((await running.ended).stdout)).toMatchObject({ outcome: 'verified', modelCalls: 2 });
  expect(form.takeLog().filter((line) => line.startsWith('archive'))).toEqual(['archive True']);

  await reprise.ok(['confirm', 'learner']);
  expect(await desk.run('learner')).toMatchObject({ outcome: 'verified', modelCalls: 0, written: entered });
});

test('drops a reply that comes after the stop key', async () => {
  form.drift('question');
  server.script(async (request) => {
    await desk.room.xdotool('key', 'F9');
    return clicking('push button "No"', 'closes')(request);
  });
  expect(await desk.run('quick')).toMatchObject({ outcome: 'canceled', modelCalls: 1, written: [] });
  expect(form.takeLog()).toEqual([]);
});

// The question is still open from the last test, and stays so for the next four.
test('refuses actions out of bounds, escalates, and stops a model that goes in circles', async () => {
  server.script(
    plan('resume', { kind: 'key', key: 'Escape', expect: 'closes', commits: false }),
    clicking('push button "Save"', 'changes'),
  );
  server.always(plan('look'));
  const result = await desk.run('quick', ['--strong-model', 'openai/strong']);
  expect(result).toMatchObject({ outcome: 'failed_execution', written: [] });
  expect(result.reason).toMatch(/never taught.*going in circles/);
  expect(result.agent.calls.map(({ model }) => model)).toEqual([
    'openai/fast',
    'openai/fast',
    'openai/strong',
  ]);
  expect(server.requests[1].text).toMatch(/allows no "key" action/);
  expect(server.requests[2].text).toMatch(/which the taught steps send themselves/);
});

test('keeps to the limit on calls, and counts a call that failed', async () => {
  server.script({ status: 429, headers: { 'retry-after-ms': '10' } });
  const result = await desk.run('quick', ['--max-calls', '1']);
  expect(result).toMatchObject({ outcome: 'failed_execution', modelCalls: 1, written: [] });
  expect(result.reason).toMatch(/limit of 1 model calls/);
});

test('keeps to the limit on actions, however many a plan holds', async () => {
  const pointing = (request) => ({
    kind: 'hover',
    at: placeIn(request, 'label "Archive'),
    expect: 'nothing',
  });
  await desk.adopt('pointer', (pack) => {
    impatient(pack);
    pack.actionKinds.push('hover');
  });
  server.always((request) => plan('look', pointing(request), pointing(request), pointing(request)));
  const result = await desk.run('pointer', ['--max-actions', '2']);
  expect(result).toMatchObject({ outcome: 'failed_execution', steps: 2, modelCalls: 1, written: [] });
  expect(result.reason).toMatch(/limit of 2 planned actions/);
});

test('makes no call once the money is spent, and none with no price to count it by', async () => {
  const limited = desk.runArguments('quick', ['--max-spend', '0.15']);
  expect(await desk.command(limited)).toMatchObject({ code: 2 });
  server.always(plan('look'));
  const result = await desk.command(limited, { REPRISE_MODEL_PRICES: 'openai/fast=1000,5000,0' });
  expect(result.agent.calls).toMatchObject([{ costUsd: 0.2 }]);
  expect([result.reason, server.requests.length]).toEqual([expect.stringMatching(/limit of \$0.15/), 1]);
});

test('shows a model no screen with a secret on it', async () => {
  await desk.adopt('private', (pack) => {
    impatient(pack);
    pack.parameters.word = { type: 'secret' };
  });
  const env = { ...server.env, REPRISE_SECRET_WORD: 'Archive old' };
  const { json } = await reprise.json(desk.runArguments('private'), { env });
  expect(json.reason).toMatch(/A secret is in plain view/);
  expect(server.requests).toEqual([]);
  await form.open();
});

test('never asks a model about a commit in doubt', async () => {
  await desk.adopt('doubter', ({ transitions, verifiers }) => {
    transitions.at(-1).timeoutMs = verifiers[0].waitMs = 500;
  });
  form.drift('refuse');
  expect(await desk.run('doubter')).toMatchObject({ outcome: 'reconciliation_required', modelCalls: 0 });
  await form.open();
});

test("will not let another customer's row stand in for one that is absent", async () => {
  server.script(
    (request) => plan('resume', { kind: 'retarget', at: placeIn(request, 'table cell "Philip Ross"') }),
    plan('give-up'),
  );
  const result = await desk.run('quick', [], { customer: 'Phillip Ross', reference: 'INV-8' });
  expect(result).toMatchObject({ outcome: 'failed_execution', written: [] });
  expect(server.requests[1].text).toMatch(/needs the one control that shows the value of customer/);
});

test('leaves a goal to the model, and refuses to run it without one', async () => {
  await desk.adopt('chooser', (pack) => {
    const [{ id, from, to }] = pack.transitions;
    // As if the demonstrated row had been picked with no parameter.
    pack.transitions = JSON.parse(JSON.stringify(pack.transitions).replaceAll('${customer}', 'Ada Byron'));
    pack.transitions[0].judgement = 'The customer is given by city.';
    pack.goals = [
      {
        kind: 'goal',
        id: 'pick',
        from,
        to,
        goal: 'Select the customer in York.',
        done: 'That row is selected.',
        commits: false,
        steps: [id],
      },
    ];
  });
  expect((await desk.command(desk.runArguments('chooser', ['--model', 'none']))).code).toBe(2);
  server.script(clicking('table cell "York"', 'changes', 'done'), plan('done'));
  expect(await desk.run('chooser')).toMatchObject({ outcome: 'verified', modelCalls: 2, written: entered });
  const [before, after] = server.requests.map(({ text }) => text.slice(0, text.indexOf('## GOAL')));
  expect(after).toBe(before);
});

test('sends a commit once on a reworded button that a person approved, and learns the button', async () => {
  await desk.adopt('reworded', ({ transitions }) => void (transitions.at(-1).timeoutMs = 2000));
  await form.open('reworded');
  server.script((request) => plan('resume', { kind: 'retarget', at: placeIn(request, 'push button "Keep') }));
  const running = startRun('reworded');
  const [, runId, hash] = await until(() => /reprise approve (\S+) (\w+)/.exec(running.output.stderr));
  await reprise.ok(['approve', runId, hash]);
  expect(JSON.parse((await running.ended).stdout)).toMatchObject({ outcome: 'verified', modelCalls: 1 });
  expect(form.takeLog()).toHaveLength(1);
  await reprise.ok(['confirm', 'reworded']);
  expect(await desk.run('reworded')).toMatchObject({ outcome: 'verified', modelCalls: 0, written: entered });
  await form.open();
});

test('learns to open the tab that hides a field, and does so only when the field is hidden', async () => {
  await desk.adopt('tabbed', impatientForReference);
  await form.open('tabbed');
  server.script(clicking('page tab "Order"', 'changes'));
  expect(await desk.run('tabbed')).toMatchObject({ outcome: 'verified', modelCalls: 1, written: entered });
  await reprise.ok(['confirm', 'tabbed']);
  const plain = ['--model', 'none'];
  await form.open('tabbed');
  const remedied = await desk.run('tabbed', plain);
  expect(remedied).toMatchObject({ outcome: 'verified', written: entered });
  await form.open();
  expect(await desk.run('tabbed', plain)).toMatchObject({ outcome: 'verified', steps: remedied.steps - 1 });
});

test('routes a sentence, and does nothing when unsure or when a value is made up', async () => {
  await desk.adopt('zh', (pack) => void (pack.instruction = '为Ada Byron录入订单INV-1001'));
  expect(await desk.command(['do', '为Phil Ross录入订单INV-7'])).toMatchObject({
    ...{ outcome: 'verified', name: 'zh', written: entered, routing: { calls: [] } },
  });
  const reading = (reference: string, sure = true) => ({
    json: {
      reason: 'Which order?',
      sure,
      task: 'quick',
      values: [
        { name: 'customer', value: 'Phil Ross' },
        { name: 'reference', value: reference },
      ],
    },
  });
  const args = ['do', 'Phil Ross sent INV-7, key it in', '--model', 'openai/fast'];
  server.script(reading('INV-1001'), reading('', false), { status: 503 }, reading('INV-7'));
  expect(await desk.command(args)).toMatchObject({ code: 2, written: [] });
  expect(server.requests[1].text).toMatch(/"INV-1001" is not in the request/);
  expect(await desk.command(args)).toMatchObject({
    ...{ outcome: 'verified', name: 'quick', written: entered },
    routing: { calls: [{ failure: 'overloaded' }, { purpose: 'route' }] },
  });
});

test('works with no pack, up to a commit', async () => {
  const typing = (request) => ({ kind: 'type', at: placeIn(request, 'text "Reference"'), text: 'INV-9' });
  server.script(
    (request) => plan('look', typing(request)),
    clicking('push button "Save"', 'changes', 'look'),
  );
  const result = await desk.command([
    'do',
    'Save order INV-9',
    '--no-pack',
    '--rehearse',
    '--model',
    'openai/fast',
  ]);
  expect(result).toMatchObject({ steps: 1, modelCalls: 2, written: [] });
  expect(result.reason).toMatch(/before a planned commit: Click the push button "Save"/);
  expect(server.requests[1].text).toMatch(/holds "INV-9"/);
});

test('tells a model that plans every step only what it was to be told, and holds none of its commits', async () => {
  const typing = (request) => ({ kind: 'type', at: placeIn(request, 'text "Reference"'), text: 'INV-7' });
  const choosing = (request) => clicking('table cell "Phil Ross"', 'changes')(request).json.actions[0];
  await form.open();
  server.script(
    { text: 'No JSON.' },
    (request) => plan('done', choosing(request), typing(request)),
    (request) => plan('look', typing(request)),
    clicking('push button "Save"', 'changes', 'look'),
    plan('done'),
  );
  expect(await runSolo(desk, {})).toMatchObject({ outcome: 'completed_unverified', modelCalls: 5 });
  expect(form.rows('customer, reference').at(-1)).toEqual(entered[0]);
  expect(server.requests[2].text).not.toMatch(/holds "INV-7"/);
  for (const { text, images } of server.requests) {
    expect(text).not.toMatch(/INV-1001|\$\{reference\}/);
    expect(images).toHaveLength(1);
  }

  const { revision } = await reprise.ok(['show', 'order']);
  server.reset();
  server.always(plan('give-up'));
  await runSolo(desk, { trace: desk.taught.traces[0] });
  await runSolo(desk, { pack: revision });
  const told = server.requests.map(({ text, images }) => ({
    raw: text.includes('Type "INV-1001"'),
    compiled: text.includes('${reference}'),
    pictured: images.length > 1,
  }));
  expect(told).toEqual([
    { raw: true, compiled: false, pictured: true },
    { raw: false, compiled: true, pictured: true },
  ]);
});

test('drafts guidance and graphs from feedback, and confirms neither a conflict nor a stale draft', async () => {
  const [{ runId }] = (await reprise.ok(['runs', 'quick'])).runs;
  const [{ id: first }] = desk.taught.transitions;
  const give = (json: object, ...options: string[]) => {
    server.script({ json });
    return desk.command(['feedback', runId, 'Never archive.', '--model', 'openai/fast', ...options]);
  };
  const refusal = async () => JSON.stringify((await reprise.json(['confirm', 'quick'])).json);
  const rule = {
    kind: 'add',
    reason: 'Asked for.',
    scope: { kind: 'transition', id: first },
    when: 'It asks.',
    prefer: 'Say no.',
  };
  const adding = { operations: [rule], summary: 'Never archive.' };

  expect((await give(adding)).changes).toEqual(['add rule-1: Asked for.']);
  await reprise.ok(['confirm', 'quick']);
  const goal = {
    kind: 'make-goal',
    reason: 'By city.',
    steps: [first],
    goal: 'Pick one.',
    done: 'It is picked.',
  };
  const mappings = [{ rule: 'rule-1', to: { kind: 'transition', id: `goal-${first}` } }];
  const regraphed = await give({ operations: [goal], mappings, remark: '' }, '--graph');
  expect(regraphed.changes).toContain(
    `update scope of rule-1: transition ${first} => transition goal-${first}`,
  );

  await reprise.ok(['rollback', 'quick']);
  expect(await refusal()).toMatch(/no longer the confirmed revision/);
  const conflict = { kind: 'conflict', rule: 'rule-1', reason: 'It says the opposite.' };
  const last = await give({ ...adding, operations: [rule, conflict] });
  expect(last).toMatchObject({
    changes: [expect.stringMatching(/^add rule-2/), expect.anything()],
    conflicts: [expect.anything()],
  });
});

test.each([
  ['routing', 'routeSentence', 'inquire'],
  ['feedback', 'draftRevision', 'inquire'],
  ['recovered-run', 'runPack', 'improvise'],
])('the history of a %s holds no sentence, value or reply', async (name, type, activity) => {
  const connection = await Connection.connect({ address: (await reprise.ok(['status'])).temporal.address });
  const listed = new Client({ connection }).workflow.list({
    query: `WorkflowType = '${type}' AND ExecutionStatus = 'Completed'`,
  });
  const all = await Array.fromAsync(listed.intoHistories()).finally(() => connection.close());
  const histories = all.map(({ history }) => history).filter((one) => payloadsIn(one).includes(activity));
  expect(histories).not.toEqual([]);
  expect(payloadsIn(histories)).not.toMatch(/INV-7|Phil Ross|Never archive|As scripted/);
  keepHistory(name, histories.at(-1));
});
