import { appendFileSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { startWatching } from '../../targets/verify/watch.ts';
import { folderWith, run, teach, verdictOf, write } from './support.ts';

const demonstrated = { name: 'first', note: 'Call Ada' };
const next = { name: 'second', note: 'Phil' };

async function notesTask(files) {
  const folder = folderWith({ 'old.txt': 'kept', ...files });
  const save = ({ name, note }) => write(folder, `${name}.txt`, note);
  return { folder, save, ...(await teach(folder, demonstrated, save)) };
}

describe('a saved note', () => {
  test('derives a readable verifier, and shows it failing before and passing after', async () => {
    const { folder, verifiers, notes } = await notesTask();
    const files = [{ change: 'written', name: '${name}.txt', holds: '${note}' }];
    expect(verifiers).toEqual([{ kind: 'file', path: folder, files }]);
    expect(notes).toMatch(
      /fails on the state before.*"first.txt" was not written.*passes on the state after/s,
    );
  });

  test.each([
    ['a final newline', 'Phil\n'],
    ['CRLF', 'Phil\r\n'],
    ['a UTF-8 mark', '\uFEFFPhil'],
    ['UTF-16', Buffer.from('\uFEFFPhil', 'utf16le')],
    ['big-endian UTF-16', Buffer.from('\uFEFFPhil', 'utf16le').swap16()],
  ])('passes with %s, beside lock and backup files', async (_, content) => {
    const { folder, verifiers } = await notesTask();
    const verdict = await verdictOf(verifiers, next, () => {
      write(folder, 'second.txt', content);
      for (const name of ['second.txt~', '.~lock.second.txt#', '~$second.txt', '.second.txt.swp'])
        write(folder, name, 'x');
    });
    expect(verdict).toBe('confirmed');
  });

  test.each([
    ['a longer name', { 'second.txt': 'Philip' }, /holds "Philip" instead of "Phil"/],
    ['part of the text', { 'second.txt': 'Phi' }, /holds "Phi"/],
    ['the text twice', { 'second.txt': 'Phil\nPhil' }, /instead of "Phil"/],
    ['another file name', { 'secon.txt': 'Phil' }, /"second.txt" was not written; "secon.txt" was written/],
    ['a stray file', { 'second.txt': 'Phil', 'sub/copy.txt': 'Phil' }, /"sub\/copy.txt" was written/],
    ['an overwritten neighbour', { 'second.txt': 'Phil', 'old.txt': 'Phil' }, /"old.txt" was written/],
  ])('refutes %s', async (_, files, reason) => {
    const { folder, verifiers } = await notesTask();
    const act = () => Object.entries(files).forEach(([name, text]) => write(folder, name, text));
    expect(await run(verifiers, next, act)).toMatchObject({
      verdict: 'refuted',
      reason: expect.stringMatching(reason),
      untouched: false,
    });
  });

  test('refutes a file left from last time, and passes once it is written again', async () => {
    const { verifiers, save } = await notesTask({ 'second.txt': 'Phil' });
    expect(await run(verifiers, next, () => {})).toMatchObject({ verdict: 'refuted', untouched: true });
    expect(await verdictOf(verifiers, next, save)).toBe('confirmed');
  });

  test('waits for a write that lands late and in two parts', async () => {
    const { folder, verifiers } = await notesTask();
    const act = () => {
      write(folder, 'second.txt', 'Ph');
      setTimeout(() => appendFileSync(join(folder, 'second.txt'), 'il'), 100);
    };
    expect(await verdictOf(verifiers, next, act, { waitMs: 600_000 })).toBe('confirmed');
  });

  test('passes exactly the text that was asked for, whatever it is', async () => {
    const { verifiers, save } = await notesTask();
    const unit = fc.constantFrom('a', 'é', '😀', ' ', '\n', '$', '${*}', '${note}', '1', '.', '0', '"', ',');
    let count = 0;
    const property = fc.asyncProperty(fc.string({ unit }), unit, async (note, extra) => {
      const values = () => ({ name: `$\${#} ${++count}`, note });
      expect(await verdictOf(verifiers, values(), save)).toBe('confirmed');
      const garble = (given) => save({ ...given, note: `${note}${extra === '\n' ? 'x' : extra}` });
      expect(await verdictOf(verifiers, values(), garble)).toBe('refuted');
    });
    await fc.assert(property, { seed: 7, numRuns: 100 });
  });
});

describe('names', () => {
  test.each([
    ['invoice-0007-Acme.txt', 'invoice-0012-Zed.txt'],
    ['Acme 2027-01-02T10-11-12.txt', 'Zed 2028-11-30T23-59-01.txt'],
    ['2027/Jan 2, 2027 Acme.txt', '2028/Feb 14, 2028 Zed.txt'],
    ['Acme_3f2b8c1e-0d4a-4b7e-9a55-1c2d3e4f5a6b.txt', 'Zed_aaaaaaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee.txt'],
  ])('%s may become %s', async (first, second) => {
    const folder = folderWith();
    const { verifiers } = await teach(folder, { who: 'Acme' }, () => write(folder, first, 'x'));
    expect(await verdictOf(verifiers, { who: 'Zed' }, () => write(folder, second, 'x'))).toBe('confirmed');
    expect(
      await verdictOf(verifiers, { who: 'Zee' }, () => write(folder, second.replace('Zed', 'Zeek'), 'x')),
    ).toBe('refuted');
  });

  test('a value that is in the watched path by chance is not bound', async () => {
    const folder = join(folderWith({ 'acme/old.txt': '' }), 'acme');
    const save = ({ who }) => write(folder, `${who}.txt`, who);
    const { verifiers } = await teach(folder, { who: 'acme' }, save);
    expect(await verdictOf(verifiers, { who: 'zed' }, save)).toBe('confirmed');
  });

  test('a value that is a whole path or folder is followed', async () => {
    const [folder, other] = [folderWith(), folderWith()];
    const save = ({ path }) => write('/', path, 'text');
    const byPath = await teach(folder, { path: join(folder, 'a.txt') }, save);
    expect(await verdictOf(byPath.verifiers, { path: join(other, 'b.txt') }, save)).toBe('confirmed');
    const saveIn = ({ place }) => write(place, 'c.txt', 'text');
    const byFolder = await teach(folder, { place: `${folder}/` }, saveIn);
    expect(await verdictOf(byFolder.verifiers, { place: other }, saveIn)).toBe('confirmed');
  });

  test('a watched file that does not exist yet follows the name that was typed', async () => {
    const folder = folderWith();
    const save = ({ name, note }) => write(folder, `${name}.txt`, note);
    const { verifiers } = await teach(join(folder, 'first.txt'), demonstrated, save);
    expect(await verdictOf(verifiers, next, save)).toBe('confirmed');
  });

  test('a rename needs the old name gone', async () => {
    const folder = folderWith({ 'one.bin': '\0a', 'two.bin': '\0b', 'six.bin': '\0c' });
    const rename = ({ from, to }) => renameSync(join(folder, from), join(folder, to));
    const { verifiers, notes } = await teach(folder, { from: 'one.bin', to: 'uno.bin' }, rename);
    expect(notes).toContain('The content of uno.bin cannot be compared');
    expect(await verdictOf(verifiers, { from: 'two.bin', to: 'dos.bin' }, rename)).toBe('confirmed');
    const copy = await run(verifiers, { from: 'six.bin', to: 'seis.bin' }, () =>
      write(folder, 'seis.bin', '\0c'),
    );
    expect(copy.reason).toContain('"six.bin" was not deleted');
  });
});

describe('files that grow', () => {
  const csv = (text) => `"${text.replaceAll('"', '""')}"`;
  let id = 0;
  const stamp = () => new Date(1.8e12 + ++id * 9.7e8);
  const appending = (heading, line) => (text, values) => (text || heading) + line(values);
  const formats = {
    'orders.csv': appending(
      'id,who,price,total\r\n',
      ({ who, price }) => `${++id},${csv(who)},${Number(price)},${price * 3}\r\n`,
    ),
    'semicolons.csv': appending(
      'who;price\n',
      ({ who, price }) => `${csv(who)};${price.replace('.', ',')}\n`,
    ),
    'orders.log': appending(
      'Orders\n',
      ({ who, price }) =>
        `${stamp().toUTCString()} #${id} sold to ${who} at ${Number(price)}, ${price * 3} in all\n`,
    ),
    'orders.jsonl': appending(
      '',
      ({ who, price }) => `${JSON.stringify({ at: stamp(), who, price: Number(price) })}\n`,
    ),
    'orders.json': (text, { who, price }) =>
      JSON.stringify(
        { orders: [{ id: ++id, who, price: Number(price) }, ...(text ? JSON.parse(text).orders : [])] },
        null,
        2,
      ),
  };
  const cases = Object.keys(formats).flatMap((name) => [
    [name, 'is there'],
    [name, 'is new'],
  ]);

  test.each(cases)('%s, which %s', async (name, state) => {
    const earlier = state === 'is new' ? '' : formats[name]('', { who: 'Earlier', price: '3.25' });
    const folder = folderWith(earlier ? { [name]: earlier } : {});
    let text = earlier;
    const add = (values) => write(folder, name, (text = formats[name](text, values)));
    const { verifiers, notes, questions } = await teach(
      join(folder, name),
      { who: 'Acme', price: '12.50' },
      add,
    );
    expect(notes).not.toContain('No verifier');
    expect(questions).toEqual([]);

    const values = { who: 'O"Neil, Phil', price: '7.10' };
    expect(await run(verifiers, values, add)).toMatchObject({ verdict: 'confirmed' });
    expect(await run(verifiers, values, add)).toMatchObject({ verdict: 'confirmed' });
    const faults = [
      () => {},
      () => [add(values), add(values)],
      () => add({ ...values, who: 'O"Neil, Philip' }),
      () => add({ ...values, price: '7.11' }),
      () => [(text = formats[name]('', { who: 'Only', price: '1.5' })), add(values)],
    ];
    for (const fault of faults) expect(await verdictOf(verifiers, values, fault)).toBe('refuted');
  });

  test('an edited row must be the right one', async () => {
    const folder = folderWith({ 'phones.csv': 'name,phone\nAda,111\nBob,222\nCy,333\nDee,444\n' });
    const path = join(folder, 'phones.csv');
    const replace = (old, { who, phone }) =>
      write(
        folder,
        'phones.csv',
        readFileSync(path, 'utf8').replace(new RegExp(`${old},.*`), `${who},${phone}`),
      );
    const edit = (values) => replace(values.who, values);
    const { verifiers } = await teach(folder, { who: 'Ada', phone: '555 0101' }, edit);
    expect(await verdictOf(verifiers, { who: 'Bob', phone: '555 0102' }, edit)).toBe('confirmed');
    expect(
      await verdictOf(verifiers, { who: 'Cy', phone: '555 0103' }, (values) => replace('Dee', values)),
    ).toBe('refuted');
  });

  test('a report may have any number of rows', async () => {
    const folder = folderWith();
    const report =
      (count) =>
      ({ who }) =>
        write(folder, 'report.csv', `who,n\n${`${who},5\n`.repeat(count)}`);
    const { verifiers } = await teach(folder, { who: 'Acme' }, report(30));
    expect(await verdictOf(verifiers, { who: 'Zed' }, report(4))).toBe('confirmed');
    expect(await verdictOf(verifiers, { who: 'Zee' }, report(0))).toBe('refuted');
  });
});

describe('watching', () => {
  test('says why nothing was derived, and what is not covered', async () => {
    const folder = folderWith();
    const idle = await teach(folder, next, () => write(folder, 'x.tmp', 'x'));
    expect(idle).toMatchObject({ verifiers: [], notes: expect.stringContaining('changed nothing there') });
    const partial = await teach(folder, next, () => write(folder, 'out.txt', 'Phil'));
    expect(partial.notes).toContain('No verifier checks name');
  });

  test("lets the application's hidden files change freely", async () => {
    const folder = folderWith();
    let count = 0;
    const save = ({ note }) => [
      write(folder, 'out.txt', note),
      write(folder, `.state/${'x'.repeat(++count)}`, 'y'),
    ];
    const { verifiers } = await teach(folder, demonstrated, save);
    expect(await verdictOf(verifiers, next, save)).toBe('confirmed');
  });

  test.each(['relative/path', '/no/such/folder/file', '/dev/null'])('refuses %s', async (path) => {
    await expect(startWatching([path])).rejects.toThrow(UsageError);
  });

  test('keeps a secret out of the changes, the baseline and the reasons', async () => {
    const secret = 'hun"ter,2&é';
    const folder = folderWith({ [`old ${secret}.txt`]: secret });
    const save = ({ note }) => {
      write(folder, `${secret}.txt`, `${note} ${secret} ${encodeURIComponent(secret)}`);
      write(folder, 'users.json', JSON.stringify({ note, secret }));
      write(folder, 'users.csv', `${note},${secret}`);
    };
    const taught = await teach(folder, { note: 'Call Ada' }, save, [secret]);
    const values = { note: 'Phil', password: secret };
    const options = { secrets: ['password'] };
    expect(await verdictOf(taught.verifiers, values, save, options)).toBe('confirmed');
    const fail = () => [save({ note: 'x'.repeat(155) }), rmSync(join(folder, `old ${secret}.txt`))];
    const refuted = await run(taught.verifiers, values, fail, options);
    const noted = refuted.baseline.states.map((state) =>
      inflateRawSync(Buffer.from(state, 'base64')).toString(),
    );
    expect(refuted.verdict).toBe('refuted');
    expect(JSON.stringify([taught, refuted.checks, noted])).not.toMatch(/hun|2&é/);
  });
});
