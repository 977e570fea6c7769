import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '../../scripts/stage/chromium.ts';
import type { Stage } from '../../scripts/stage/stage.ts';
import { callStack } from '../../workers/client/session.ts';
import type { Reprise } from '../support/reprise.ts';
import { synthesise } from '../support/speech.ts';
import { until } from '../support/until.ts';

/** It would run, or leave an element behind, if it were ever taken for markup. */
export const markup = '<img id=planted src=x></script>';

/** Demonstrates to a recording that the console began, and waits for it as `record --paced` does. */
export const pacedOn =
  (stage: Stage) =>
  async (...args: (string | number)[]) => {
    await callStack('catchUpRecording', { target: 'sandbox' });
    await stage.xdotool(...args);
  };

const microphone = ['--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream'];

/** `reprise console`, and a person at it. With CONSOLE_PICTURES, `picture` saves the page in that folder. */
export async function visitConsole(reprise: Reprise, env = {}) {
  const served = reprise.start(['console', '--no-open'], { env });
  const speech = await synthesise('Enter an order', join(reprise.folder, 'speech.wav'));
  const browser = await launchChromium([...microphone, `--use-file-for-fake-audio-capture=${speech}`]);
  const [url] = await until(() => /^http.*\/$/m.exec(served.output.stdout));
  const context = await browser.newContext({ viewport: { width: 1360, height: 800 }, locale: 'en' });
  context.setDefaultTimeout(90_000);
  const faults: string[] = [];
  context.on('weberror', (fault) => faults.push(fault.error().message));
  context.on('console', (message) => /policy|trusted/i.test(message.text()) && faults.push(message.text()));
  const page = await context.newPage();
  const exact = true;

  async function picture(name: string, of = page) {
    const folder = process.env.CONSOLE_PICTURES;
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    await of.locator('[aria-busy]').first().waitFor({ state: 'detached' });
    await of.screenshot({ path: join(folder, `${name}.png`) });
  }

  return {
    ...{ url, context, page, faults, picture },
    open: (path: string) => page.goto(`${url}#${path}`),
    press: (name: string) => page.getByRole('button', { name, exact }).click(),
    tab: (name: string) => page.getByRole('tab', { name, exact }).click(),
    answer: (name: string) => page.getByRole('dialog').getByRole('button', { name, exact }).click(),
    field: (label: string) => page.getByLabel(label, { exact }).and(page.locator('input, textarea, select')),
    see: (text: string | RegExp, within = 'main') => page.locator(within).getByText(text).first().waitFor(),
    async leave() {
      await browser.close();
      served.child.kill();
      await served.ended;
    },
  };
}
