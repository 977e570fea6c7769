import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';

// The dialog waits for the file `go`, and writes where the launching command's environment says.
const script =
  'touch "$BOOK/launched"; until [ -e "$BOOK/go" ]; do sleep 0.05; done; env > "$BOOK/env"; zenity --entry --hide-text --title "Guest book" >> "$BOOK/signed"';

const step = (id, from, to, action, effects, commits) => ({
  kind: 'step',
  id,
  from,
  to,
  summary: id,
  window: 'book',
  action,
  effects,
  commits,
});

/** Imports and confirms the pack `sign`, which types `signature` into a dialog that it launches. */
export async function addGuestBook(reprise, type: 'text' | 'secret') {
  const folder = join(reprise.folder, 'guest-book');
  const pack = {
    format: 'reprise.pack',
    version: 1,
    name: 'sign',
    platform: 'x11',
    traces: [],
    parameters: { signature: { type } },
    actionKinds: ['type', 'key'],
    windows: { book: { application: 'zenity', kind: 'dialog', titles: ['Guest book'], origin: 'start' } },
    routines: { launch: { zenity: { command: ['sh', '-c', script] } } },
    start: 'blank',
    states: { blank: {}, typed: {}, signed: { terminal: 'success' } },
    transitions: [
      {
        ...step(
          'type',
          'blank',
          'typed',
          { kind: 'type', text: '${signature}', mode: 'fill', multiline: false, readBack: 'masked' },
          [],
          false,
        ),
        target: { element: { role: 'password text' } },
      },
      step(
        'sign',
        'typed',
        'signed',
        { kind: 'key', key: 'Enter' },
        [{ kind: 'closed', window: 'book' }],
        true,
      ),
    ],
    verifiers: [],
    questions: [],
    notes: [],
  };
  mkdirSync(folder);
  writeFileSync(join(folder, 'pack.yaml'), stringify(pack));
  await reprise.ok(['import', folder]);
  await reprise.ok(['confirm', 'sign']);
}
