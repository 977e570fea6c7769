import { timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';

function isSame(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/**
 * The token is the first part of every path, so that pictures and scripts carry it too. A cookie would not do:
 * browsers send one to every port of a host, and so to any other user's server on loopback.
 */
export function admit(port: number, token: string): MiddlewareHandler {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  return async (context, next) => {
    const { host = '', origin = `http://${host}` } = context.req.header();
    if (!hosts.includes(host)) return context.text('The console answers only at its own address.', 403);
    if (origin !== `http://${host}`) return context.text('The console answers only its own pages.', 403);
    if (!isSame(context.req.path.split('/')[1] ?? '', token))
      return context.text(
        'Open the whole address that "reprise console" printed. It changes at each start.',
        401,
      );
    context.header('Cache-Control', 'no-store');
    return next();
  };
}

const [self, none] = [["'self'"], ["'none'"]];

/** With trusted types required and none allowed, no text can be assigned to the page as markup. */
export const confine = secureHeaders({
  contentSecurityPolicy: {
    ...{ defaultSrc: none, baseUri: none, formAction: none, frameAncestors: none },
    ...{ scriptSrc: self, styleSrc: self, connectSrc: self, imgSrc: [...self, 'data:'] },
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: none,
  },
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
});
