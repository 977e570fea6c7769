import { guard } from './guardian.ts';
import { serveDesktop } from './serve-desktop.ts';

const program = import.meta.filename;

if (process.argv[2] === 'guard') {
  await guard();
} else {
  const streams = { input: process.stdin, output: process.stdout };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => streams.input.destroy());
  await serveDesktop(streams, program);
}
process.exit(0);
