import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { chromiumFlags } from '../drift/browser.ts';

/** The machine's own Chromium, headless, since Playwright's would be a download. */
export function launchChromium(flags: string[] = []): Promise<Browser> {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const executablePath = folders.map((folder) => join(folder, 'chromium')).find((path) => existsSync(path));
  if (!executablePath) throw new Error('There is no "chromium" on the PATH. Install it, or run "npm test".');
  return chromium.launch({ executablePath, args: [...chromiumFlags, ...flags], timeout: 0 });
}
