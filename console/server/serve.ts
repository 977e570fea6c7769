import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { ServeConsole } from '../../workers/client/console.ts';
import { createApp } from './app.ts';
import { stopFollowing } from './following.ts';

export const serveConsole: ServeConsole = async (wanted) => {
  const server = createServer().listen(wanted, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const token = randomBytes(24).toString('base64url');
  // The models' SDKs share this process, and expect Node's own Request and Response.
  const answer = getRequestListener(createApp(port, token).fetch, { overrideGlobalObjects: false });
  server.on('request', (request, response) => void answer(request, response));
  return {
    url: `http://127.0.0.1:${port}/${token}/`,
    close() {
      server.close().closeAllConnections();
      stopFollowing();
    },
  };
};
