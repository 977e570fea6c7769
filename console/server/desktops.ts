import { z } from 'zod';
import { Rect } from '../../artifacts-schema/geometry.ts';
import { runningSandboxes, viewSandbox } from '../../workers/client/sandbox.ts';
import { callStack, ifStackIsUp } from '../../workers/client/session.ts';
import { endpoint, nothing, service } from './endpoint.ts';

const liveEdge = 1400;
const thumbnailEdge = 360;

const asUrl = (picture?: { png: Uint8Array }) =>
  picture && `data:image/png;base64,${Buffer.from(picture.png).toString('base64')}`;

export const desktopApi = {
  targets: endpoint(nothing, async () => {
    const sandboxes = (await runningSandboxes()).map((name) =>
      name === 'default' ? 'sandbox' : `sandbox:${name}`,
    );
    return { sandboxes, all: [...new Set(['local', 'sandbox', ...sandboxes])] };
  }),
  windows: service('windows'),
  thumbnail: endpoint(z.strictObject({ target: z.string(), area: Rect.optional() }), async (request) =>
    asUrl(await callStack('capture', { ...request, maxEdge: thumbnailEdge })),
  ),
  /** Nothing while the stack is down. */
  live: endpoint(
    z.union([z.strictObject({ target: z.string() }), z.strictObject({ desktop: z.string() })]),
    async (seen) => ({
      picture: await ifStackIsUp(async (call) => {
        if ('desktop' in seen)
          return asUrl((await call('captureDesktop', { ...seen, maxEdge: liveEdge })).picture);
        const [kind, name = 'default'] = seen.target.split(':');
        // To look at a sandbox is to start it, and someone may just have stopped this one.
        if (kind === 'sandbox' && !(await runningSandboxes()).includes(name)) return undefined;
        return asUrl(await call('capture', { ...seen, maxEdge: liveEdge }));
      }),
    }),
  ),
  viewSandbox: endpoint(z.strictObject({ name: z.string() }), ({ name }) => viewSandbox(name)),
};
