import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { until } from './until.ts';

const run = promisify(execFile);

/** The smallest real Whisper. It and its engine are kept between test runs. */
export const speechEnv = {
  REPRISE_CACHE: join(import.meta.dirname, '../../.tools/cache'),
  REPRISE_SPEECH_MODEL: 'whisper/tiny',
};

export async function synthesise(text: string, file: string) {
  await run('espeak-ng', ['-v', 'en-us', '-s', '140', '-w', file, text]);
  return file;
}

/** A sound server of its own, whose only microphone hears what `say` is given. */
export async function startMicrophone(parent: string) {
  const folder = mkdtempSync(join(parent, 'sound-'));
  const socket = join(folder, 'socket');
  const env = { PULSE_SERVER: `unix:${socket}` };
  const own = { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder, ...env };
  const modules = [
    'module-null-sink norewinds=1',
    `module-native-protocol-unix socket=${socket} auth-anonymous=1`,
  ];
  const options = ['-n', '--exit-idle-time=-1', '--realtime=no', '--high-priority=no', '--use-pid-file=no'];
  const server = spawn('pulseaudio', [...options, ...modules.map((module) => `--load=${module}`)], {
    env: { ...own, DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/none` },
    stdio: 'ignore',
  });
  const exited = once(server, 'exit');
  await until(() => existsSync(socket));
  return {
    env,
    say: async (text: string) =>
      run('paplay', [await synthesise(text, join(folder, 'said.wav'))], { env: own }),
    async stop() {
      server.kill();
      await exited;
    },
  };
}
