import { type FailureKind, passingFailures } from '../../artifacts-schema/model.ts';

/** The message may quote the provider or the reply, so it is for the person and not for a workflow's history. */
export class ModelFailure extends Error {
  override readonly name = 'ModelFailure';
  readonly kind: FailureKind;
  readonly retryAfterMs?: number;

  constructor(kind: FailureKind, message: string, retryAfterMs?: number) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }

  get retryable(): boolean {
    return passingFailures.some((kind) => kind === this.kind);
  }

  of(model: string): ModelFailure {
    return new ModelFailure(this.kind, `${model}: ${this.message}`, this.retryAfterMs);
  }
}

// A longer wait is an allowance that has run out, and is better reported than sat through.
const longestWaitMs = 15 * 60_000;

/** `Retry-After` is seconds or a date. OpenAI and Anthropic add a finer header, and Google puts it in the body. */
export function retryDelayOf(headers: Headers, body: string, now = Date.now()): number | undefined {
  const after = headers.get('retry-after') ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  const delays = [
    Number(headers.get('retry-after-ms') ?? NaN),
    Number(after ?? NaN) * 1000,
    Date.parse(after ?? '') - now,
  ];
  const delay = delays.find(Number.isFinite);
  return delay === undefined ? undefined : Math.max(0, Math.ceil(delay));
}

function diagnose(status: number, body: string, delayMs = 0): [FailureKind, remedy: string] {
  if (status === 401 || status === 403 || /API_KEY_INVALID/.test(body))
    return ['unauthorized', 'Check the key, and that it may use this model.'];
  if (status === 402 || /insufficient_quota|billing_error/.test(body) || delayMs > longestWaitMs)
    return ['quota', "Check the account's credit and limits."];
  if (status === 429) return ['rate-limited', 'Try again later.'];
  if (status === 408 || status === 409 || (status >= 500 && status !== 501))
    return ['overloaded', 'Try again later.'];
  if (status < 400) return ['rejected', 'Redirects are not followed: give the final address.'];
  return ['rejected', 'Check the name of the model and its effort with "reprise models check".'];
}

export function failureOfStatus(status: number, body: string, headers = new Headers()): ModelFailure {
  const delayMs = retryDelayOf(headers, body);
  const [kind, remedy] = diagnose(status, body, delayMs);
  const said = /"message":\s*"((?:[^"\\]|\\.)*)"/.exec(body)?.[1] ?? body;
  const quote = said.replace(/\s+/g, ' ').trim().slice(0, 400);
  return new ModelFailure(kind, `it answered ${status}${quote && ` (${quote})`}. ${remedy}`, delayMs);
}
