import { execFileSync, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromiumFlags } from './browser.ts';

const peerRelease = 'openadapt-flow==2.4.0';

const offline = {
  DO_NOT_TRACK: '1',
  OPENADAPT_TELEMETRY: '0',
  OPENADAPT_NO_OUTBOUND: '1',
  OPENADAPT_FLOW_NO_AUTO_INSTALL: '1',
  PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD: '1',
};

/** Installs the peer into `environment`, unless it is there, and starts `peer.py` in it. */
export function startPeer(environment: string, folder: string) {
  const python = join(environment, 'bin/python');
  if (!existsSync(python)) {
    execFileSync('python3', ['-m', 'venv', environment]);
    execFileSync(python, [
      '-m',
      'pip',
      'install',
      '--quiet',
      '--disable-pip-version-check',
      peerRelease,
      'playwright',
    ]);
  }
  const args = [join(import.meta.dirname, 'peer.py'), folder, '/usr/bin/chromium', ...chromiumFlags];
  const child = spawn(python, args, {
    env: { ...process.env, ...offline, HOME: folder },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async ask<Answer>(...request: string[]): Promise<Answer> {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const answer = await answers.next();
      if (answer.done) throw new Error(`The peer ended while it was asked to ${request[0]}.`);
      return JSON.parse(answer.value) as Answer;
    },
    stop: () => child.kill(),
  };
}
