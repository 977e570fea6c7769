import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as pause } from 'node:timers/promises';
import { parse } from 'yaml';
import { pacing } from '../../scripts/stage/pacing.ts';
import { startTestDesktop, until } from './desktop.ts';
import { temporaryReprise } from './reprise.ts';

const fixtures = join(import.meta.dirname, '../fixtures');

export const flags = (flag: string, values: object) =>
  Object.entries(values).flatMap(([name, value]) => [flag, `${name}=${value}`]);

export const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());

/** A desktop, a Reprise that drives it as `target`, and a person to teach it. */
export async function startClassroom(startDesktop = startTestDesktop, target = 'local') {
  const desktop = await startDesktop();
  const reprise = temporaryReprise(desktop.env);
  let caughtUp;

  /** While teaching, the person takes in the screen between one command and the next, however busy the machine is. */
  async function xdotool(...args: (string | number)[]) {
    await caughtUp?.();
    return desktop.person.xdotool(...args).finally(caughtUp);
  }

  /** Records `demonstrate` and presses `key`. */
  async function record(name: string, args: string[], demonstrate, { key = 'F8', env = {} } = {}) {
    const recording = reprise.start(['record', name, '--target', target, '--paced', ...args], { env });
    await until(() => /^Recording/m.test(recording.output.stderr) || recording.child.exitCode !== null);
    if (recording.child.exitCode !== null) throw new Error(recording.output.stderr);
    caughtUp = pacing(recording.child);
    await demonstrate(recording).finally(() => {
      caughtUp = undefined;
      return xdotool('key', key);
    });
    return recording.ended;
  }

  async function packOf(name: string) {
    const folder = mkdtempSync(join(reprise.folder, 'export-'));
    await reprise.ok(['export', name, folder]);
    return { ...parse(readFileSync(join(folder, 'pack.yaml'), 'utf8')), folder };
  }

  async function teach(name: string, args: string[], demonstrate, options?) {
    const { code, stderr } = await record(name, args, demonstrate, options);
    if (code !== 0) throw new Error(stderr);
    await reprise.ok(['compile', name]);
    await reprise.ok(['confirm', name]);
    return packOf(name);
  }

  async function run(name: string, values: object = {}, options?) {
    const { code, json } = await reprise.json(
      ['run', name, '--target', target, ...flags('--set', values)],
      options,
    );
    return { ...json, code };
  }

  /** One of the order forms, with a database of its own. */
  function orderForm(
    toolkit: 'gtk' | 'tk',
    [script, ...args] = [`orders-${toolkit}.py`],
    title = '^Orders$',
  ) {
    const folder = mkdtempSync(join(desktop.folder, 'orders-'));
    const path = (name: string) => join(folder, name);
    let running;
    const placeOf = (name: string) =>
      until(() => JSON.parse(readFileSync(path('places.json'), 'utf8'))[name], name);
    const drift = (...words: string[]) => writeFileSync(path('drift'), words.join(' '));
    const close = async () => running?.close();
    return {
      database: path('orders.db'),
      placeOf,
      drift,
      close,
      async open(...words: string[]) {
        await close();
        drift(...words);
        rmSync(path('places.json'), { force: true });
        running = await desktop.launch(['/usr/bin/python3', join(fixtures, script), ...args, folder], title);
        await until(() => readFileSync(path('places.json'), 'utf8') !== '{}');
      },
      /** Points, and clicks at once, as no hand could. */
      async click(name: string, ...options: (string | number)[]) {
        await xdotool('mousemove', ...(await placeOf(name)), 'click', ...options, 1);
        if (!caughtUp) await pause(250);
      },
      rows(columns = 'customer, reference, quantity', table = 'orders') {
        const database = new DatabaseSync(path('orders.db'), { readOnly: true, timeout: 5000 });
        const rows = database.prepare(`select ${columns} from ${table} order by id`).all();
        database.close();
        return rows.map((row) => Object.values(row));
      },
      /** What it has logged since this was last asked. */
      takeLog() {
        writeFileSync(path('gestures.log'), '', { flag: 'a' });
        const lines = readFileSync(path('gestures.log'), 'utf8').split('\n').filter(Boolean);
        rmSync(path('gestures.log'));
        return lines;
      },
      logged: (pattern: RegExp) => until(() => pattern.test(readFileSync(path('gestures.log'), 'utf8'))),
    };
  }

  function newFolder(name: string) {
    mkdirSync(join(desktop.home, name));
    return join(desktop.home, name);
  }

  async function stop() {
    await reprise.remove();
    await desktop.stop();
  }

  return { desktop, reprise, xdotool, record, teach, packOf, run, orderForm, newFolder, stop };
}
