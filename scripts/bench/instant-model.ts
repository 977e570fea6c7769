import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { text } from 'node:stream/consumers';

/** A Chat Completions server on loopback. It answers at once, with the JSON that `reply` makes of a request's body. */
export async function startInstantModel(reply: (body: string) => unknown): Promise<Server> {
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const choice = { index: 0, delta: { content: JSON.stringify(reply(body)) }, finish_reason: 'stop' };
      response
        .setHeader('content-type', 'text/event-stream')
        .end(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}
