import { spawn } from 'node:child_process';
import { meetSessionAgent, relay } from '../../../targets/agent/session-bridge.ts';

// The SSH login's half of the bridge, with a plain spawn where Windows would use its Task Scheduler.
const socket = await meetSessionAgent(async (ticket) => {
  spawn(process.execPath, [...process.execArgv, process.argv[2], 'session', ticket], {
    detached: true,
    stdio: 'ignore',
  });
  return async () => {};
});
await relay(socket, { input: process.stdin, output: process.stdout });
process.exit(0);
