import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { protocols } from './model-protocols.ts';

/**
 * What the stand-in does with one request. Give `json` or `text` (and `toolCalls`, in the provider's own words), or
 * an HTTP `status` with `headers` and a `body`.
 */
export type Answer = {
  json?: unknown;
  text?: string;
  toolCalls?: { name: string; input: unknown }[];
  caution?: string;
  ending?: 'truncated' | 'refused';
  tokens?: { input: number; output: number; cacheRead: number } | null;
  /** Instead of ending properly: fall silent, keep sending nothing of use, drop the connection, or just close. */
  fault?: 'stall' | 'trickle' | 'drop' | 'close';
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
};

export const standInKey = 'sk-stand-in-0123456789';

function* leaves(value, key = '') {
  if (typeof value === 'string') yield [key, value];
  else if (value) for (const [name, inner] of Object.entries(value)) yield* leaves(inner, name);
}

function describeRequest(request, bytes) {
  const body =
    /json/.test(request.headers['content-type'] ?? '') && bytes.length > 0 ? JSON.parse(bytes) : {};
  const strings = [
    ...leaves([
      body.system,
      body.instructions,
      body.systemInstruction,
      body.messages,
      body.input,
      body.contents,
    ]),
  ];
  const under = (...keys) => strings.filter(([key]) => keys.includes(key)).map(([, value]) => value);
  return {
    path: request.url,
    headers: request.headers,
    bytes,
    body,
    /** All of the prompt's text. */
    text: under('text', 'content', '1').join('\n'),
    images: under('url', 'image_url', 'data').map((data) =>
      Buffer.from(data.replace(/^data:.*?,/, ''), 'base64'),
    ),
    closed: false,
  };
}

function stream(response, events, fault) {
  const send = (event) => {
    const name = event.type ? `event: ${event.type}\n` : '';
    response.write(`${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);
  };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  events.body.forEach(send);
  if (!fault) events.end.forEach(send);
  if (!fault || fault === 'close') response.end();
  if (fault === 'drop') response.socket.end();
  if (fault !== 'trickle') return;
  const timer = setInterval(() => send(events.body[events.body.length - 1]), 20);
  response.on('close', () => clearInterval(timer));
}

/** A loopback server that speaks OpenAI's two protocols, Anthropic's and Gemini's. */
export async function startModelServer() {
  const queue = [];
  const requests = [];
  const preflights = [];
  let standing;

  async function serve(request, response) {
    const seen = describeRequest(request, await buffer(request));
    response.on('close', () => (seen.closed = true));
    const listing = request.method === 'GET';
    (listing ? preflights : requests).push(seen);
    const keyed = Object.values(request.headers).some((value) => String(value).includes(standInKey));
    const listed = keyed ? { status: 200, body: { data: [], models: [] } } : { status: 401 };
    const next = listing
      ? listed
      : (queue.shift() ?? standing ?? { status: 400, body: { error: { message: 'Nothing is scripted.' } } });
    const answer = typeof next === 'function' ? await next(seen) : next;
    if (answer.status) {
      response.writeHead(answer.status, { 'content-type': 'application/json', ...answer.headers });
      return response.end(JSON.stringify(answer.body ?? {}));
    }
    const {
      json,
      text = JSON.stringify(json) ?? '',
      toolCalls = [],
      tokens = { input: 100, output: 20, cacheRead: 50 },
    } = answer;
    const protocol = protocols.find(({ path }) => path.test(request.url));
    stream(response, protocol.stream({ ...answer, text, toolCalls, tokens }, seen.body), answer.fault);
  }

  const server = createServer((request, response) => void serve(request, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    preflights,
    /** Points every provider here, so that no test can reach a real one. */
    env: {
      OPENAI_BASE_URL: `${url}/v1`,
      ANTHROPIC_BASE_URL: url,
      GOOGLE_GEMINI_BASE_URL: url,
      OPENAI_API_KEY: standInKey,
      ANTHROPIC_API_KEY: standInKey,
      GOOGLE_API_KEY: standInKey,
      AWS_EC2_METADATA_DISABLED: 'true',
    },
    /** The next answers, in order. Each may be a function of the request, and may take its time. */
    script: (...answers: (Answer | ((request) => Answer | Promise<Answer>))[]) => void queue.push(...answers),
    /** The answer once the script has run out. */
    always: (answer) => void (standing = answer),
    reset() {
      queue.length = requests.length = preflights.length = 0;
      standing = undefined;
    },
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
