import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openX11Desktop } from '../../targets/x11/desktop.ts';
import { startTestDesktop, until } from '../support/desktop.ts';

export async function startX11Rig() {
  const machine = await startTestDesktop();
  const open = () => openX11Desktop(machine.env);
  const witness = await open();
  let started = 0;

  async function openForm() {
    const file = join(machine.folder, `report-${++started}.json`);
    const application = await machine.launch(
      ['/usr/bin/python3', join(import.meta.dirname, '../fixtures/form-gtk.py'), file, 'Form'],
      'Form',
    );
    const { report } = await until(() => ({ report: JSON.parse(readFileSync(file, 'utf8')) }));
    const find = async () => (await witness.windows()).find(({ id }) => id === application.window);
    async function close() {
      await application.close();
      await until(async () => !(await find()));
    }
    return {
      window: await until(find),
      places: report.places,
      read: async () => JSON.parse(readFileSync(file, 'utf8')),
      close,
    };
  }

  async function stop() {
    await witness.close();
    await machine.stop();
  }

  return { ...machine, open, openForm, stop };
}
