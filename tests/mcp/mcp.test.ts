import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { startOffice } from '../runs/office.ts';
import { repriseBin } from '../support/reprise.ts';
import { until } from '../support/until.ts';

let office: Awaited<ReturnType<typeof startOffice>>;
let client: Client;

async function connect(...options: string[]) {
  const connected = new Client({ name: 'test', version: '1' });
  const args = ['mcp', '--target', 'sandbox', ...options];
  await connected.connect(new StdioClientTransport({ command: repriseBin, args, env: office.reprise.env }));
  return connected;
}

beforeAll(async () => {
  office = await startOffice();
  client = await connect();
}, 120_000);
afterAll(async () => {
  await client?.close();
  await office?.stop();
});

const enter = (reference, options?) =>
  client.callTool({ name: 'entry', arguments: { reference, amount: '007' } }, options);

test('a confirmed pack is a typed tool that returns its receipt', async () => {
  const { tools } = await client.listTools();
  expect(tools).toHaveLength(1);
  expect(tools[0].description).toContain('Playwright');
  expect(tools[0].inputSchema).toMatchObject({
    properties: { reference: { type: 'string' }, amount: { type: 'string' } },
    required: ['reference', 'amount'],
    additionalProperties: false,
  });
  expect(JSON.stringify(tools)).not.toContain('DEMO-1');

  const { isError, structuredContent } = await enter('TOOL-1');
  expect({ isError, ...structuredContent }).toMatchObject({ isError: false, outcome: 'verified' });
  expect(office.entriesOf('TOOL')).toEqual([['TOOL-1', '007']]);
  expect((await office.reprise.ok(['receipt', structuredContent.runId])).receipt).toBe(
    structuredContent.receipt,
  );
});

test.each([
  ['entry', { reference: 'BAD-1' }, /amount/],
  ['entry', { reference: 'BAD-2', amount: 7 }, /expected string/],
  ['entry', { reference: 'BAD-3\n', amount: '7' }, /line break/],
  ['entry', { reference: 'BAD-4', amount: '7', target: 'local' }, /target/],
  ['../entry', { reference: 'BAD-5', amount: '7' }, /no tool/],
])('%s with %j is refused, and nothing is entered', async (name, values, why) => {
  const { isError, content } = await client.callTool({ name, arguments: values });
  expect(isError).toBe(true);
  expect(content[0].text).toMatch(why);
  expect(office.entriesOf('BAD')).toEqual([]);
});

test('a call that is given up after its Save, and repeated, writes once', async () => {
  const acknowledge = office.form.holdAcknowledgements();
  const givingUp = new AbortController();
  const first = enter('SLOW-1', { signal: givingUp.signal }).catch(() => 'given up');
  await office.written('SLOW');
  expect((await enter('SLOW-1')).content[0].text).toMatch(/still running/);
  givingUp.abort();
  expect(await first).toBe('given up');
  const repeated = await enter('SLOW-1');
  acknowledge();
  expect(repeated.isError).toBe(true);
  expect(repeated.content[0].text).toMatch(/given up earlier/);
  expect(office.entriesOf('SLOW')).toHaveLength(1);
  await office.closeForm();
});

test('a newly confirmed pack is announced, under a name that providers take, and can be served alone', async () => {
  let changed = false;
  client.setNotificationHandler('notifications/tools/list_changed', () => void (changed = true));
  await office.variant('订单.2', ({ parameters }) => (parameters.amount.default = '1'));
  await until(() => changed, 'the notification');

  const rehearsing = await connect('--pack', '订单.2', '--rehearse');
  const { tools } = await rehearsing.listTools();
  expect(tools).toMatchObject([
    {
      title: '订单.2',
      name: expect.stringMatching(/^[\w-]{1,64}$/),
      inputSchema: { required: ['reference'] },
    },
  ]);
  const call = (name) => rehearsing.callTool({ name, arguments: { reference: 'TRY-1', amount: '2' } });
  expect((await call('entry')).content[0].text).toMatch(/no tool/);
  expect((await call(tools[0].name)).structuredContent).toMatchObject({ rehearsal: true });
  await rehearsing.close();
  expect(office.entriesOf('TRY')).toEqual([]);
  await office.closeForm();
});

test('a program runs a pack and a batch through the API, and ends by itself', async () => {
  const rows = join(office.reprise.folder, 'rows.csv');
  writeFileSync(rows, 'reference,amount\nAPI-2,2\nAPI-3,3\n');
  const program = `import { runBatch, runPack, UsageError } from 'reprise';
    const { receipt } = await runPack('entry', { reference: 'API-1', amount: '1' }, { target: 'sandbox' });
    const { counts } = await runBatch('entry', process.argv[1], { targets: ['sandbox'] });
    const refused = await runPack('entry', {}, { target: 'sandbox' }).catch((error) => error instanceof UsageError);
    console.log(JSON.stringify([receipt.outcome, counts.verified, refused]));`;
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--input-type=module', '-e', program, rows],
    {
      env: office.reprise.env,
    },
  );
  expect(JSON.parse(stdout)).toEqual(['verified', 2, true]);
  expect(office.entriesOf('API').map(([reference]) => reference)).toEqual(['API-1', 'API-2', 'API-3']);
});
