import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createSecureServer } from 'node:http2';
import { join } from 'node:path';

/** Stands before a Temporal server as a hosted one's front does: it wants TLS, a client certificate and a key. */
export async function startGateway(folder: string, address: string) {
  const [authority, certificate, key] = ['authority.pem', 'certificate.pem', 'key.pem'].map((name) =>
    join(folder, name),
  );
  const issue = (...args) =>
    execFileSync(
      'openssl',
      ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', ...args],
      { cwd: folder, stdio: 'ignore' },
    );
  issue('-subj', '/CN=authority', '-keyout', 'authority.key', '-out', authority);
  const extensions = ['-addext', 'subjectAltName=DNS:temporal.test', '-addext', 'basicConstraints=CA:FALSE'];
  issue(
    '-subj',
    '/CN=temporal.test',
    '-CA',
    authority,
    '-CAkey',
    'authority.key',
    '-keyout',
    key,
    '-out',
    certificate,
    ...extensions,
  );

  const apiKey = 'not-a-real-key';
  const ignore = () => {};
  const upstream = connect(`http://${address}`).on('error', ignore);
  const tls = {
    ca: readFileSync(authority),
    cert: readFileSync(certificate),
    key: readFileSync(key),
    requestCert: true,
  };
  const server = createSecureServer(tls).on('stream', (call, headers) => {
    call.on('error', ignore);
    if (headers.authorization !== `Bearer ${apiKey}`) {
      const refusal = {
        'content-type': 'application/grpc',
        'grpc-status': '16',
        'grpc-message': 'wrong key',
      };
      return call.respond(refusal, { endStream: true });
    }
    const forwarded = upstream.request({ ...headers, ':scheme': 'http' }).on('error', ignore);
    let trailers = {};
    call
      .on('close', () => forwarded.close(8))
      .on('wantTrailers', () => call.sendTrailers(trailers))
      .pipe(forwarded);
    forwarded.on('trailers', (received) => (trailers = received));
    forwarded.on('response', (response) => {
      if (call.destroyed) return;
      if ('grpc-status' in response) return call.respond(response, { endStream: true });
      call.respond(response, { waitForTrailers: true });
      forwarded.pipe(call);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const env = {
    TEMPORAL_ADDRESS: `127.0.0.1:${(server.address() as { port: number }).port}`,
    TEMPORAL_API_KEY: apiKey,
    TEMPORAL_TLS_SERVER_NAME: 'temporal.test',
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: authority,
    TEMPORAL_TLS_CLIENT_CERT_PATH: certificate,
    TEMPORAL_TLS_CLIENT_KEY_PATH: key,
  };
  function stop() {
    upstream.destroy();
    server.close();
  }
  return { env, stop };
}
