import { mapValues } from '../../artifacts-schema/comparison/values.ts';
import { messageOf } from '../../artifacts-schema/errors.ts';
import { fill, type Values } from '../../artifacts-schema/template.ts';
import type { HttpVerifier } from '../../artifacts-schema/verifier.ts';
import type { Probe, ProbeScope } from './probe.ts';
import { answerFault, askTimeoutMs, maxAnswerBytes, questionProbe } from './question-probe.ts';

/** These say whether the record is there. Any other status only says that the server would not tell. */
const isAnswer = (status: number) => (status >= 200 && status < 300) || status === 404 || status === 410;

function urlOf(template: string, values: Values): string {
  const url = fill(
    template,
    mapValues(values, (value) => encodeURIComponent(value.toWellFormed())),
  );
  // No encoding keeps these from being resolved.
  if (/^[^?#]*\/\.\.?([/?#]|$)/.test(url))
    throw new Error('a value of "." or ".." would name another address');
  return url;
}

async function bodyOf({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > maxAnswerBytes)
      throw new Error(`its answer is over the limit of ${maxAnswerBytes / 2 ** 20} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function request({ url, headers = [] }: HttpVerifier, { values, signal }: ProbeScope): Promise<Response> {
  return fetch(urlOf(url, values), {
    headers: headers.map((header) => fill(header, values).split(/:(.*)/s, 2) as [string, string]),
    // A redirect could carry the headers to a host that the reviewer never saw.
    redirect: 'manual',
    signal: AbortSignal.any([signal, AbortSignal.timeout(askTimeoutMs)]),
  }).catch((error: Error) => {
    throw new Error(messageOf(error.cause ?? error));
  });
}

export const httpProbe = (verifier: HttpVerifier, scope: ProbeScope): Probe =>
  questionProbe(`GET ${verifier.url}`, async () => {
    const { status = 200 } = verifier;
    const response = await request(verifier, scope);
    const body = await bodyOf(response);
    if (response.status === status) return answerFault(verifier.body, scope, body);
    if (isAnswer(response.status)) return `gave status ${response.status} instead of ${status}`;
    throw new Error(`it gave status ${response.status}`);
  });
