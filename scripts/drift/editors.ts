import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { type Application, compare } from './application.ts';
import { orderFor, sentenceFor } from './people.ts';

export const filesIn = (folder: string): string[][] =>
  readdirSync(folder)
    .toSorted()
    .map((name) => [name, readFileSync(join(folder, name), 'utf8').trimEnd()]);

const plain = { harmless: [], hostile: [] };

export const mousepad: Application = {
  ...plain,
  title: /Mousepad$/,
  watch: '.',
  prepare(folder, _, random) {
    const values = { note: sentenceFor(random), file: `memo-${random.below(9000) + 1000}.txt` };
    return {
      command: ['mousepad', '--disable-server'],
      values,
      written: () => compare(filesIn(folder), [[values.file, values.note]], []),
    };
  },
  async demonstrate(person, { note = '', file = '' }, folder) {
    await person.type(note);
    await person.press('ctrl+shift+s');
    await person.waitFor(/^Save As/);
    await person.type(join(folder, file));
    await person.press('Return');
    await person.waitFor(/txt - Mousepad$/);
  },
};

const editorOfNote = (...program: string[]): Application => ({
  ...plain,
  title: /note\.txt/,
  watch: '.',
  prepare(folder, _, random) {
    const [note, path] = [sentenceFor(random), join(folder, 'note.txt')];
    writeFileSync(path, '');
    return {
      command: [...program, path],
      values: { note },
      written: () => compare(filesIn(folder), [['note.txt', note]], [['note.txt', '']]),
    };
  },
  async demonstrate(person, { note = '' }) {
    await person.type(note);
    await person.press('ctrl+s');
  },
});

export const gedit = editorOfNote('gedit', '--standalone');
export const geany = editorOfNote('geany', '--new-instance');

export const featherPad: Application = {
  ...editorOfNote('featherpad', '--standalone'),
  lacks: ['dark'],
  // Qt 5 asks the session bus for the accessibility bus, whatever the environment says.
  withoutAccessibility: { DBUS_SESSION_BUS_ADDRESS: 'unix:path=/nonexistent' },
};

const namespaces = ['office', 'text', 'table']
  .map((name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
  .join(' ');

/** An empty document in flat XML, so that what was saved can be read without the product's own readers. */
function officeDocument(path: string, kind: string, body: string) {
  const type = `office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.${kind}"`;
  const content = `<office:body><office:${kind}>${body}</office:${kind}></office:body>`;
  writeFileSync(
    path,
    `<?xml version="1.0"?>\n<office:document ${namespaces} ${type}>${content}</office:document>`,
  );
  const paragraphs = () =>
    [
      ...(readFileSync(path, 'utf8').split('<office:body>')[1] ?? '').matchAll(
        /<text:p\b[^>]*(?<!\/)>(.*?)<\/text:p>/gs,
      ),
    ].map(([, text = '']) => text.replaceAll(/<[^>]*>/g, ''));
  return { command: ['soffice', '--norestore', '--nologo', '--nolockcheck', path], paragraphs };
}

export const writer: Application = {
  ...plain,
  title: /^letter\.fodt/,
  prepare(folder, _, random) {
    const note = sentenceFor(random);
    const { command, paragraphs } = officeDocument(join(folder, 'letter.fodt'), 'text', '<text:p/>');
    return { command, values: { note }, written: () => compare(paragraphs(), [note], []) };
  },
  async demonstrate(person, { note = '' }) {
    await person.type(note);
    await person.press('ctrl+s');
  },
};

export const calc: Application = {
  ...plain,
  title: /^ledger\.fods/,
  prepare(folder, _, random) {
    const values = orderFor(random);
    const sheet = '<table:table table:name="Orders"/>';
    const { command, paragraphs } = officeDocument(join(folder, 'ledger.fods'), 'spreadsheet', sheet);
    return { command, values, written: () => compare(paragraphs(), Object.values(values), []) };
  },
  async demonstrate(person, { reference = '', quantity = '' }) {
    await person.type(reference);
    await person.press('Tab');
    await person.type(quantity);
    await person.press('Return');
    await person.press('ctrl+s');
  },
};

export const gnumeric: Application = {
  ...calc,
  title: /^ledger\.gnumeric/,
  prepare(folder, _, random) {
    const [values, path] = [orderFor(random), join(folder, 'ledger.gnumeric')];
    const index = '<gnm:SheetNameIndex><gnm:SheetName>Orders</gnm:SheetName></gnm:SheetNameIndex>';
    const sheets = '<gnm:Sheets><gnm:Sheet><gnm:Name>Orders</gnm:Name></gnm:Sheet></gnm:Sheets>';
    const book = `<gnm:Workbook xmlns:gnm="http://www.gnumeric.org/v10.dtd">${index}${sheets}</gnm:Workbook>`;
    writeFileSync(path, gzipSync(`<?xml version="1.0"?>${book}`));
    const cells = () =>
      [...String(gunzipSync(readFileSync(path))).matchAll(/<gnm:Cell [^>]*>([^<]*)/g)].map(
        ([, text]) => text,
      );
    return {
      command: ['gnumeric', '--no-splash', path],
      values,
      written: () => compare(cells(), Object.values(values), []),
    };
  },
};
