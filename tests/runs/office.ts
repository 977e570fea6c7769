import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { parse, stringify } from 'yaml';
import { EntryForm } from '../../scripts/stage/entry-form.ts';
import { Stage } from '../../scripts/stage/stage.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { until } from '../support/until.ts';

/** A Reprise that has been taught "entry": a reference and an amount, typed into a form and saved. */
export async function startOffice() {
  const reprise = temporaryReprise();
  const stage = new Stage('default', reprise.env);
  const form = new EntryForm(join(reprise.folder, 'form'), ['reference', 'amount']);
  try {
    await stage.open();
    await form.teach(
      stage,
      'entry',
      ['DEMO-1', '125'],
      ['--param', 'reference=DEMO-1', '--param', 'amount=125'],
    );
  } catch (error) {
    await reprise.remove();
    throw error;
  }
  const status = () => reprise.ok(['status']);
  const connection = await Connection.connect({ address: (await status()).temporal.address });

  /** Starts a command on the sandbox, in the background. */
  function start(args: string[], options?) {
    const started = reprise.start([...args, '--target', 'sandbox', '--json'], options);
    const said = (pattern: RegExp) =>
      until(() => pattern.exec(started.output.stderr), `${pattern} from ${args[0]}`);
    const ended = async () => {
      const { code, stdout, stderr } = await started.ended;
      return { ...JSON.parse(stdout), code, stderr };
    };
    return { child: started.child, said, ended, id: async () => (await said(/(?:run|batch)-[\w-]+/))[0] };
  }

  /** Confirms an edited copy of "entry". */
  async function variant(name: string, edit: (pack) => void) {
    const folder = mkdtempSync(join(reprise.folder, 'pack-'));
    await reprise.ok(['export', 'entry', folder]);
    const pack = { ...parse(readFileSync(join(folder, 'pack.yaml'), 'utf8')), name };
    edit(pack);
    writeFileSync(join(folder, 'pack.yaml'), stringify(pack));
    await reprise.ok(['import', folder]);
    await reprise.ok(['confirm', name]);
  }

  // Or each refused save would cost five seconds.
  await variant('entry', ({ verifiers }) => (verifiers[0].waitMs = 500));

  const entriesOf = (prefix: string) => form.entries().filter(([reference]) => reference.startsWith(prefix));

  return {
    reprise,
    stage,
    form,
    temporal: new Client({ connection }),
    status,
    start,
    variant,
    entriesOf,
    startRun: (reference: string, more: string[] = [], name = 'entry') =>
      start(['run', name, '--set', `reference=${reference}`, '--set', 'amount=7', ...more]),
    written: (prefix: string, count = 1) =>
      until(() => entriesOf(prefix).length >= count, `${count} of ${prefix}`),
    filesHolding: (text: string, folder = '.') =>
      readdirSync(join(reprise.home, folder), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => join(parentPath, name))
        .filter((path) => readFileSync(path).includes(text)),
    /** The next run launches it again, empty. */
    async closeForm() {
      process.kill(form.pid, 'SIGKILL');
      await until(async () => (await reprise.ok(['windows', '--target', 'sandbox'])).windows.length === 0);
    },
    async stop() {
      await connection.close();
      await reprise.remove();
    },
  };
}
