import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { until } from '../support/until.ts';
import { keepHistory, payloadsIn } from './histories.ts';
import { startOffice } from './office.ts';

let office: Awaited<ReturnType<typeof startOffice>>;
beforeAll(async () => {
  office = await startOffice();
}, 120_000);
afterAll(() => office?.stop());

const historyOf = (id: string) => office.temporal.workflow.getHandle(id).fetchHistory();

/** Starts a run and holds it between its Save and the acknowledgement. */
async function runUntilSaved(reference: string, name?: string) {
  const acknowledge = office.form.holdAcknowledgements();
  const run = office.startRun(reference, [], name);
  await office.written(reference);
  return { ...run, acknowledge };
}

async function pausedRun(reference: string) {
  const run = await runUntilSaved(reference);
  await office.stage.xdotool('key', 'shift');
  await run.said(/Paused: .* "reprise resume run-/);
  run.acknowledge();
  return run;
}

async function pauseNamedIn(runId: string) {
  const pauses = () => historyOf(runId).then((history) => /"pause":"([^"]+)"/.exec(payloadsIn(history)));
  return (await until(pauses))[1];
}

describe('a run', () => {
  test('enters new values, links its evidence, and keeps its history free of them', async () => {
    const run = await office.startRun('PRIVATE-é=1').ended();
    expect(run).toMatchObject({
      code: 0,
      outcome: 'verified',
      steps: run.evidence.length,
      modelCalls: 0,
      outputs: {},
    });
    expect(office.entriesOf('PRIVATE')).toEqual([['PRIVATE-é=1', '7']]);

    const history = await historyOf(run.runId);
    const told = payloadsIn(history);
    for (const { evidence, summary } of run.evidence) {
      expect(told).toContain(evidence);
      expect(told).toContain(JSON.stringify(summary));
    }
    expect(told).toContain(run.receipt);
    expect(told).toMatch(/"audit":\{"log"/);
    expect(told).not.toMatch(/PRIVATE|entries\.db|Saved entry|PNG/);
    expect(told).not.toContain(office.reprise.folder);

    const { folder, files } = await office.reprise.ok(['receipt', run.runId, '--out', 'evidence']);
    expect(readdirSync(folder).toSorted()).toEqual(files.toSorted());
    expect(readFileSync(join(folder, files.at(-1))).toString('latin1', 1, 4)).toBe('PNG');
    expect((await office.reprise.ok(['runs'])).runs[0]).toMatchObject({
      runId: run.runId,
      outcome: 'verified',
    });
    keepHistory('run', history);
  });

  test('is refused, with nothing touched, for bad input', async () => {
    const { runs } = await office.reprise.ok(['runs']);
    const cases = [
      [['entri'], /no pack named "entri"/],
      [['entry', '--set', 'refernce=a'], /Did you mean "reference"/],
      [['entry', '--set', 'reference=a'], /"amount" has no value/],
      [
        ['entry', '--set', 'reference=a\nb', '--set', 'amount=\u001b'],
        /line break or tab[^]*U\+001B|U\+001B[^]*line break/,
      ],
      [['entry', '--policy', 'rude'], /no policy "rude"/],
    ] as const;
    for (const [args, message] of cases) {
      const refused = await office.start(['run', ...args]).ended();
      expect(refused).toMatchObject({ code: 2, error: { message: expect.stringMatching(message) } });
    }
    const plan = await office.reprise.ok([
      'run',
      'entry',
      '--plan',
      '--set',
      'reference=P',
      '--set',
      'amount=2',
    ]);
    expect(plan.steps.flatMap(({ action }) => action.text ?? [])).toEqual(['P', '2']);
    expect((await office.reprise.ok(['runs'])).runs).toEqual(runs);
  });

  test('stops before its first commit in a rehearsal', async () => {
    expect(await office.startRun('REHEARSED', ['--rehearse']).ended()).toMatchObject({
      code: 0,
      rehearsal: true,
    });
    expect(office.entriesOf('REHEARSED')).toEqual([]);
    await office.closeForm();
  });

  test('waits its turn behind another', async () => {
    const first = await runUntilSaved('TURN-1');
    const second = office.startRun('TURN-2');
    await second.said(new RegExp(`Waiting: ${await first.id()} is ahead`));
    first.acknowledge();
    expect((await Promise.all([first.ended(), second.ended()])).map(({ outcome }) => outcome)).toEqual([
      'verified',
      'verified',
    ]);
    expect(office.entriesOf('TURN').flat()).toEqual(['TURN-1', '7', 'TURN-2', '7']);
  });

  test('takes the branch that fits the screen, and fails at a failure terminal', async () => {
    await office.variant('branching', (pack) => {
      const [first] = pack.transitions;
      const elsewhere = { element: { role: 'push button', name: 'No such button' } };
      pack.states.refused = { terminal: 'failure', description: 'Not today.' };
      pack.transitions.push({ ...first, id: 'unfit', target: elsewhere });
      first.to = 'refused';
    });
    const run = await office.startRun('BRANCH', [], 'branching').ended();
    expect(run).toMatchObject({ code: 1, outcome: 'failed_execution', steps: 1 });
    expect(run.reason).toMatch(/failure state "refused": Not today\. Nothing was committed/);
  });

  test('is not verified when the application refuses the save', async () => {
    const run = await office.startRun('REFUSE-1').ended();
    expect(run).toMatchObject({ code: 3, outcome: 'reconciliation_required' });
    expect(payloadsIn(await historyOf(run.runId))).not.toMatch(/REFUSE|Not allowed/);
    await office.closeForm();
  });
});

describe('a crash just after a commit', () => {
  test.each([
    ['worker', ({ workerPid }) => workerPid],
    ['agent', ({ desktops }) => desktops[0].agentPid],
  ])('of the %s leaves exactly one write', async (part, pidOf) => {
    const run = await runUntilSaved(`CRASH-${part}`);
    process.kill(pidOf(await office.status()), 'SIGKILL');
    run.acknowledge();
    expect(await run.ended()).toMatchObject({ code: 0, outcome: 'verified' });
    expect(office.entriesOf(`CRASH-${part}`)).toHaveLength(1);
  });
});

describe('a person', () => {
  test('pauses a run until they resume it by command', async () => {
    const run = await pausedRun('PAUSED');
    expect((await office.reprise.ok(['runs'])).runs[0].outcome).toBe('waiting');
    expect(await office.reprise.ok(['resume'])).toEqual({ resumed: [await run.id()] });
    expect(await run.ended()).toMatchObject({ outcome: 'verified' });
    expect(office.entriesOf('PAUSED')).toHaveLength(1);
  });

  test('resumes by a signal only if it names the pause', async () => {
    const run = await pausedRun('SIGNALED');
    const handle = office.temporal.workflow.getHandle(await run.id());
    await handle.signal('resume', 'an older pause');
    await until(async () => (await handle.fetchHistory()).events.at(-1).workflowTaskCompletedEventAttributes);
    expect((await office.reprise.ok(['runs'])).runs[0].outcome).toBe('waiting');
    await handle.signal('resume', await pauseNamedIn(handle.workflowId));
    expect(await run.ended()).toMatchObject({ outcome: 'verified' });
    const history = await handle.fetchHistory();
    expect(
      history.events.filter(
        (event) => event.activityTaskScheduledEventAttributes?.activityType.name === 'endPause',
      ),
    ).toHaveLength(1);
    keepHistory('paused-run', history);
  });

  test('stops a waiting run with Ctrl+C, and is told of a commit that a stop leaves in doubt', async () => {
    const saving = await runUntilSaved('STOPPED-1');
    const queued = office.startRun('STOPPED-2');
    await queued.said(/is ahead/);
    queued.child.kill('SIGINT');
    const canceled = await queued.ended();
    expect(canceled).toMatchObject({ code: 4, outcome: 'canceled', steps: 0 });
    keepHistory('canceled-run', await historyOf(canceled.runId));

    await office.stage.xdotool('key', 'F9');
    expect(await saving.ended()).toMatchObject({
      code: 3,
      reason: expect.stringMatching(/not known whether step/),
    });
    saving.acknowledge();
    expect(office.entriesOf('STOPPED')).toHaveLength(1);
  });

  test('stops a run while Temporal does not answer', async () => {
    const run = await runUntilSaved('DEAF');
    const { pid } = (await office.status()).temporal;
    process.kill(pid, 'SIGSTOP');
    const stopped = await office.reprise.ok(['stop']).finally(() => process.kill(pid, 'SIGCONT'));
    expect(stopped).toEqual({ stopped: [await run.id()] });
    expect((await run.ended()).reason).toMatch(/^Someone stopped the run/);
    run.acknowledge();
  });
});

describe("Temporal's port", () => {
  test('cannot make a desktop act by starting, restarting or resetting a run', async () => {
    const { runId } = await office.startRun('ONCE').ended();
    const { workflow, workflowService } = office.temporal;
    const { events } = await historyOf(runId);
    const { taskQueue, input } = events[0].workflowExecutionStartedEventAttributes;
    const options = {
      taskQueue: taskQueue.name,
      args: [JSON.parse(Buffer.from(input.payloads[0].data).toString())],
    };

    await expect(workflow.execute('runPack', { ...options, workflowId: 'by-hand' })).rejects.toMatchObject({
      cause: { type: 'Unauthorized' },
    });
    await workflowService.resetWorkflowExecution({
      namespace: 'default',
      workflowExecution: { workflowId: runId },
      workflowTaskFinishEventId: events.filter((event) => event.workflowTaskCompletedEventAttributes)[1]
        .eventId,
      requestId: 'reset',
    });
    await workflow.getHandle(runId).result();
    expect(payloadsIn(await historyOf(runId))).toContain('Unauthorized');
    await workflow.execute('runPack', { ...options, workflowId: runId });
    expect(office.entriesOf('ONCE')).toHaveLength(1);
  });

  test('can terminate a run, which still gets an honest receipt and frees the desktop', async () => {
    const run = await runUntilSaved('TERMINATED');
    await office.temporal.workflow.getHandle(await run.id()).terminate();
    expect(await run.ended()).toMatchObject({
      outcome: 'reconciliation_required',
      reason: expect.stringMatching(/terminated/),
    });
    run.acknowledge();
    expect(await office.startRun('AFTERWARDS').ended()).toMatchObject({ outcome: 'verified' });
  });
});

describe('a secret', () => {
  test('is asked for again after a restart, and is stored nowhere', async () => {
    await office.variant('secretive', (pack) => (pack.parameters.amount = { type: 'secret' }));
    const args = ['run', 'secretive', '--set', 'reference=SECRETIVE'];
    const env = { REPRISE_SECRET_AMOUNT: '90210733' };
    expect(await office.start(args).ended()).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/REPRISE_SECRET_AMOUNT/),
    });

    const acknowledge = office.form.holdAcknowledgements();
    const run = office.start(args, { env });
    await office.written('SECRETIVE');
    const runId = await run.id();
    run.child.kill('SIGKILL');
    process.kill((await office.status()).workerPid, 'SIGKILL');
    acknowledge();
    const latest = async () => (await office.reprise.json(['runs'])).json.runs?.[0];
    await until(async () => /secret amount/.test((await latest())?.reason));
    await office.reprise.ok(['resume', runId], { env });
    await until(async () => (await latest()).outcome === 'verified');

    expect(office.entriesOf('SECRETIVE')).toEqual([['SECRETIVE', '90210733']]);
    expect(office.filesHolding('90210733')).toEqual([]);
  });
});

describe('a recording', () => {
  async function startRecording(name: string, text: string) {
    const recording = office.start(['record', name]);
    await recording.said(/^Recording/m);
    await office.stage.xdotool('type', text);
    return recording;
  }
  const packs = async () => (await office.reprise.ok(['list'])).packs.map(({ name }) => name);

  test('holds the desktop, and leaves nothing behind when it is discarded', async () => {
    const recording = await startRecording('dropped', 'abc');
    expect(await office.start(['record', 'another']).ended()).toMatchObject({ code: 2 });
    await office.stage.xdotool('key', 'F9');
    expect(await recording.ended()).toMatchObject({ code: 4, ending: 'discarded' });
    expect(await packs()).not.toContain('dropped');
    expect(readdirSync(join(office.reprise.home, 'recordings'))).toEqual([]);
    await office.closeForm();
  });

  test('survives the death of the worker, and leaves the confirmed revision alone', async () => {
    const { revision } = await office.reprise.ok(['show', 'entry']);
    await office.form.open(office.stage);
    const recording = await startRecording('entry', 'survivor');
    await office.stage.xdotool('key', 'Tab');
    await until(() => office.filesHolding('"key":"Tab"', 'recordings').length > 0);
    process.kill((await office.status()).workerPid, 'SIGKILL');
    expect(await recording.ended()).toMatchObject({ code: 1 });

    const { pack } = await office.reprise.ok(['compile', 'entry']);
    expect(JSON.stringify(pack)).toContain('survivor');
    expect((await office.reprise.ok(['show', 'entry'])).confirmed).toBe(revision);
  });
});
