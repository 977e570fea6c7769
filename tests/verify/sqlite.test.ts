import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { execute, folderWith, openDatabase, run, teach, verdictOf, write } from './support.ts';

function shop(more = '') {
  const path = join(folderWith(), 'shop #1?.db');
  execute(
    path,
    `CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, phone TEXT, city TEXT, active INTEGER DEFAULT 1, updated TEXT);
     CREATE TABLE invoices (id INTEGER PRIMARY KEY AUTOINCREMENT, number TEXT, customer_id INTEGER, total REAL, created TEXT, uuid TEXT);
     CREATE TABLE lines (invoice INTEGER REFERENCES invoices, quantity INTEGER, price REAL, "window" TEXT, image BLOB);
     CREATE TABLE counters (name TEXT PRIMARY KEY, next INTEGER) WITHOUT ROWID;
     CREATE TABLE refunds (amount REAL);
     INSERT INTO counters VALUES ('invoice', 1);
     INSERT INTO customers (name, phone, city) VALUES ('Acme', '111', 'Oslo'), ('Phil', '222', 'Rome'), ('Philip', '333', 'Bern');
     ${more}`,
  );
  return path;
}

const invoice = ({ number, customer, qty, price }) => `
  INSERT INTO invoices (number, customer_id, total, created, uuid) VALUES
    ('${number}', (SELECT id FROM customers WHERE name = '${customer}'), ${qty} * ${price}, datetime(), lower(hex(randomblob(16))));
  INSERT INTO lines VALUES (last_insert_rowid(), ${qty}, ${price}, 'For ${number}', randomblob(999));
  UPDATE counters SET next = next + 1;`;

const demonstrated = { number: 'INV-1001', customer: 'Acme', qty: '1', price: '12.50' };
const next = { number: 'INV-2', customer: 'Phil', qty: '3', price: '7.10' };

async function invoiceTask(more) {
  const path = shop(more);
  const enter = (values) => execute(path, invoice(values));
  return { path, enter, ...(await teach(path, demonstrated, enter)) };
}

describe('a new invoice', () => {
  test('covers every value, but not the ids, times and total that equal one by chance', async () => {
    const { verifiers, notes, questions, enter } = await invoiceTask();
    expect(notes).not.toContain('No verifier');
    expect(questions).toEqual([]);
    expect(verifiers[0].rows.find(({ table }) => table === 'invoices').holds).toEqual([
      { field: 'number', is: '${number}' },
      { field: 'customer_id.name', is: '${customer}' },
    ]);
    const amounts = fc.integer({ min: 0, max: 1e7 }).map((cents) => (cents / 100).toFixed(2));
    const values = fc.record({
      number: fc.stringMatching(/^\w{1,9}$/),
      customer: fc.constantFrom('Acme', 'Phil'),
      qty: fc.nat(99).map(String),
      price: amounts,
    });
    const confirms = async (given) =>
      expect(await run(verifiers, given, enter)).toMatchObject({ verdict: 'confirmed' });
    await fc.assert(fc.asyncProperty(values, confirms), { seed: 3, numRuns: 40 });
  });

  test.each([
    ['a missing write', '', /invoices has no new row with number "INV-2"/],
    ['a partial write', `${invoice(next)} DELETE FROM lines WHERE quantity = 3`, /lines has no new row/],
    ['an empty field', invoice({ ...next, qty: 'NULL' }), /quantity is "" instead of "3"/],
    ['a duplicate', invoice(next).repeat(2), /1 new row in invoices too many/],
    [
      'the wrong customer',
      invoice({ ...next, customer: 'Philip' }),
      /customer_id.name is "Philip" instead of "Phil"/,
    ],
    ['a stray row', `${invoice(next)} INSERT INTO refunds VALUES (1)`, /1 new row in refunds too many/],
    [
      'a stray update',
      `${invoice(next)} UPDATE customers SET city = 'x' WHERE id = 3`,
      /1 changed row in customers/,
    ],
    ['a stray deletion', `${invoice(next)} DELETE FROM customers WHERE id = 3`, /1 deleted row in customers/],
    ['a row in a new table', `${invoice(next)} CREATE TABLE late AS SELECT 1`, /1 new row in late/],
  ])('refutes %s, though the right rows are there from last time', async (_, sql, reason) => {
    const { path, verifiers } = await invoiceTask();
    execute(path, `${invoice(next)} UPDATE lines SET quantity = 3.5 WHERE quantity = 3`);
    const judgement = await run(verifiers, next, () => execute(path, sql));
    expect(judgement).toMatchObject({
      verdict: 'refuted',
      reason: expect.stringMatching(reason),
      untouched: sql === '',
    });
  });

  test('is found in a watched folder, where stray files count too', async () => {
    const path = shop('PRAGMA journal_mode = WAL');
    const folder = join(path, '..');
    const enter = (values) => execute(path, invoice(values));
    const { verifiers } = await teach(folder, demonstrated, enter);
    expect(await verdictOf(verifiers, next, enter)).toBe('confirmed');
    expect(readdirSync(folder)).toHaveLength(1);
    expect(await verdictOf(verifiers, next, (values) => [enter(values), write(folder, 'stray', '')])).toBe(
      'refuted',
    );
  });

  test('follows amounts in cents into a database that did not exist', async () => {
    const path = join(folderWith(), 'new.db');
    const pay = ({ amount }) =>
      execute(
        path,
        `CREATE TABLE IF NOT EXISTS paid (cents); INSERT INTO paid VALUES (${Math.round(amount * 100)})`,
      );
    const { verifiers } = await teach(path, { amount: '12.50' }, pay);
    expect(await verdictOf(verifiers, { amount: '19.99' }, pay)).toBe('confirmed');
    expect(await verdictOf(verifiers, { amount: '19.99' }, () => pay({ amount: 19.98 }))).toBe('refuted');
  });

  test('tells apart ids that differ past the sixteenth digit', async () => {
    const path = shop('CREATE TABLE cards (number INTEGER)');
    const add = ({ card }) => execute(path, `INSERT INTO cards VALUES (${card})`);
    const { verifiers } = await teach(path, { card: '4111111111111111111' }, add);
    expect(await verdictOf(verifiers, { card: '4111111111111111112' }, add)).toBe('confirmed');
    expect(
      await verdictOf(verifiers, { card: '4111111111111111113' }, () => add({ card: '4111111111111111114' })),
    ).toBe('refuted');
  });
});

describe.each([
  ['a small table', 0],
  ['a table too large to compare in full', 12_000],
])('in %s', (_, size) => {
  const crowd = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${size}) INSERT INTO customers (name) SELECT 'c' || i FROM n`;
  const setPhone = ({ who, phone }, more = '') =>
    `UPDATE customers SET phone = '${phone}', updated = datetime() ${more} WHERE name = '${who}';`;

  test('a changed row must be the right one, and keep its other columns', async () => {
    const path = shop(crowd);
    const edit = (values) => execute(path, setPhone(values));
    const { verifiers } = await teach(path, { who: 'Acme', phone: '555 0101' }, edit);
    const reasonFor = async (phone, sql) =>
      (await run(verifiers, { who: 'Phil', phone }, () => execute(path, sql))).reason;
    const confirmed = await run(verifiers, { who: 'Phil', phone: '555 0102' }, edit);
    expect(confirmed.verdict).toBe('confirmed');
    expect(confirmed.reason.includes('only counted')).toBe(size > 0);
    expect(await reasonFor('03', setPhone({ who: 'Philip', phone: '03' }))).toMatch(
      /not the one with name "Phil"|has no changed row/,
    );
    expect(await reasonFor('04', setPhone({ who: 'Phil', phone: '04' }, ', city = NULL'))).toMatch(
      /overwritten/,
    );
    expect(await reasonFor('05', setPhone({ who: 'Phil', phone: '5' }))).toMatch(
      /phone is "5" instead of "05"/,
    );
    expect(
      await reasonFor('06', `${setPhone({ who: 'Phil', phone: '06' })} DELETE FROM customers WHERE id = 1`),
    ).toMatch(/1 deleted row/);
  });

  test('a deleted row must be the right one', async () => {
    const path = shop(crowd);
    const remove = ({ who }) => execute(path, `DELETE FROM customers WHERE name = '${who}'`);
    const { verifiers } = await teach(path, { who: 'Acme' }, remove);
    expect(await verdictOf(verifiers, { who: 'Phil' }, () => remove({ who: 'Philip' }))).toBe('refuted');
    expect(await verdictOf(verifiers, { who: 'Phil' }, remove)).toBe('confirmed');
  });
});

describe('a database in use', () => {
  async function application(path, sql) {
    const program = `const database = new (require('node:sqlite').DatabaseSync)(process.argv[1]);
      process.on('message', (sql) => process.send(database.exec(sql) ?? 'done'));`;
    const child = spawn(process.execPath, ['--no-warnings', '-e', program, path], {
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const send = (more) => child.send(more) && once(child, 'message');
    await send(sql);
    return { send, end: () => child.kill() && once(child, 'exit') };
  }

  test.each([
    'PRAGMA journal_mode = WAL',
    'PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL',
    'PRAGMA locking_mode = EXCLUSIVE',
    'PRAGMA journal_mode = PERSIST',
  ])('shows only what is committed, with %s', async (pragmas) => {
    const { path, verifiers } = await invoiceTask();
    const { send, end } = await application(path, pragmas);
    try {
      expect(await verdictOf(verifiers, next, () => send(invoice(next)))).toBe('confirmed');
      expect(await verdictOf(verifiers, next, () => send(`BEGIN EXCLUSIVE; ${invoice(next)}`))).toBe(
        'refuted',
      );
      const commitLate = () => void setTimeout(() => void send('COMMIT'), 50);
      expect(await verdictOf(verifiers, next, commitLate, { waitMs: 50_000 })).toBe('confirmed');
    } finally {
      await end();
    }
  });

  test('is indeterminate while part of a transaction is in the file', async () => {
    const { path, verifiers } = await invoiceTask();
    const database = openDatabase(path);
    const spill = () => database.exec(`PRAGMA cache_size = 1; BEGIN; ${invoice(next).repeat(100)}`);
    expect(await run(verifiers, next, spill)).toMatchObject({
      verdict: 'indeterminate',
      reason: expect.stringContaining('middle of a transaction'),
    });
    database.close();
  });
});

test('a verifier that cannot work halts the run before it starts', async () => {
  const rows = [{ change: 'new', table: 'invoices', holds: [{ field: 'numbr', is: 'x' }] }];
  const misspelt = await run({ kind: 'sqlite', path: shop(), rows }, {}, () => {});
  expect(misspelt).toEqual({
    verdict: 'halted',
    reason: expect.stringContaining('invoices has no column numbr'),
  });
  const path = join(folderWith({ 'text.db': 'some text '.repeat(99) }), 'text.db');
  expect(await run({ kind: 'sqlite', path, rows }, {}, () => {})).toMatchObject({
    reason: expect.stringContaining('not a database'),
  });
});

test('a secret in a row stays out of the changes', async () => {
  const path = shop();
  const add = () =>
    execute(path, `INSERT INTO customers (name, phone, active) VALUES ('Zed', 'pin 482913', 482913)`);
  const taught = await teach(path, { who: 'Zed' }, add, ['482913']);
  expect(taught.verifiers).toHaveLength(1);
  expect(JSON.stringify(taught)).not.toContain('482913');
});
