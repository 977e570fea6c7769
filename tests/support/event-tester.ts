import { spawn } from 'node:child_process';
import { until } from './until.ts';

/** A window of `xev`, with the focus, and what it has really received. */
export async function openEventTester(screen, title = 'Tester', geometry = '500x400+60+120') {
  const masks = ['-event', 'keyboard', '-event', 'button'];
  const xev = spawn('xev', ['-name', title, '-geometry', geometry, ...masks], { env: screen.env });
  let output = '';
  xev.stdout.setEncoding('utf8').on('data', (text) => (output += text));
  const id = await screen.waitForWindow(title);
  await until(async () => (await screen.run('xdotool', 'getactivewindow')) === id);

  /** Such as `+a`, `-Shift_L` and `+button 1`. */
  const events = () =>
    [
      ...output.matchAll(
        /^(?:Key|Button)(Press|Release) event.*\n.*\n.*?(?:keysym \w+, (\w+)|(button \d+))/gm,
      ),
    ].map(([, edge, key, button]) => (edge === 'Press' ? '+' : '-') + (key ?? button));
  return { id, events, forget: () => void (output = ''), close: () => xev.kill() };
}
