import { messageOf } from '../../artifacts-schema/errors.ts';
import type { ModelSetup } from '../../artifacts-schema/model.ts';
import { failureOfStatus, ModelFailure } from './failure.ts';

const largestReplyBytes = 64 * 2 ** 20;

const causeOf = (error: unknown): string =>
  error instanceof Error && error.cause ? causeOf(error.cause) : messageOf(error);

/**
 * One call's connection. Every SDK sends through its `fetch`, so that all have the same deadlines and the same
 * kinds of failure, and none can take a key anywhere but to its endpoint.
 */
export class Line {
  readonly #ended = new AbortController();
  readonly #setup: ModelSetup;
  readonly #key?: string;
  readonly #startedAt = performance.now();
  #inactivity?: NodeJS.Timeout;
  #bytes = 0;
  firstByteMs?: number;

  constructor(setup: ModelSetup, key?: string) {
    this.#setup = setup;
    this.#key = key;
  }

  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  get elapsedMs(): number {
    return Math.round(performance.now() - this.#startedAt);
  }

  /** Servers quote keys in their errors. Anything short is a placeholder, and may be an ordinary word. */
  conceal(text: string): string {
    return this.#key && this.#key.length >= 8 ? text.replaceAll(this.#key, '[key]') : text;
  }

  heard(bytes: number): void {
    this.firstByteMs ??= this.elapsedMs;
    this.#inactivity?.refresh();
    this.#bytes += bytes;
    if (this.#bytes > largestReplyBytes) this.#fail(new ModelFailure('overlong', 'its reply passed 64 MB.'));
  }

  /** Throws only `ModelFailure`s, and at once on a stop, whatever `work` goes on to do. */
  async carry<T>(work: () => Promise<T>, stop?: AbortSignal): Promise<T> {
    const { inactivityMs, limitMs } = this.#setup;
    const failAfter = (ms: number, failure: ModelFailure) => setTimeout(() => this.#fail(failure), ms);
    const silence = `it sent nothing for ${inactivityMs / 1000} s. For a slow model, raise REPRISE_MODEL_INACTIVITY.`;
    const overrun = `it had not finished after ${limitMs / 1000} s. Lower its effort, or raise REPRISE_MODEL_LIMIT.`;
    this.#inactivity = failAfter(inactivityMs, new ModelFailure('stalled', silence));
    const limit = failAfter(limitMs, new ModelFailure('overlong', overrun));
    const onStop = () => this.#fail(stopped());
    const ended = new Promise<never>((_, reject) => this.signal.addEventListener('abort', reject));
    stop?.addEventListener('abort', onStop);
    if (stop?.aborted) onStop();
    try {
      const result = await Promise.race([ended, this.signal.aborted ? ended : work()]);
      this.signal.throwIfAborted();
      return result;
    } catch (error) {
      throw this.#explain(this.signal.aborted ? this.signal.reason : error);
    } finally {
      clearTimeout(this.#inactivity);
      clearTimeout(limit);
      stop?.removeEventListener('abort', onStop);
      this.#ended.abort();
    }
  }

  readonly fetch = async (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const { origin } = new URL(input instanceof Request ? input.url : input);
    if (origin !== new URL(this.#setup.endpoint).origin)
      throw this.#fail(
        new ModelFailure('rejected', `its SDK turned to ${origin}, which is not its endpoint.`),
      );
    const response = await fetch(input, { ...init, signal: this.signal, redirect: 'manual' }).catch(
      (error) => {
        const message = `${origin} cannot be reached (${causeOf(error)}). Check the address and the network.`;
        throw this.#fail(new ModelFailure('unreachable', message));
      },
    );
    const watched = new Response(response.body?.pipeThrough(this.#listener()), response);
    if (response.ok) return watched;
    throw this.#fail(failureOfStatus(response.status, this.conceal(await watched.text()), response.headers));
  };

  #listener(): TransformStream<Uint8Array, Uint8Array> {
    return new TransformStream({
      transform: (chunk, controller) => {
        this.heard(chunk.length);
        controller.enqueue(chunk);
      },
    });
  }

  #fail(failure: ModelFailure): ModelFailure {
    this.#ended.abort(failure);
    return failure;
  }

  #explain(error: unknown): ModelFailure {
    const { kind, message, retryAfterMs } =
      error instanceof ModelFailure
        ? error
        : new ModelFailure('cut-off', `its reply broke off (${this.conceal(causeOf(error)).slice(0, 400)}).`);
    return new ModelFailure(kind, this.conceal(message), retryAfterMs);
  }
}

export const cutOff = (): ModelFailure =>
  new ModelFailure('cut-off', 'its reply ended before it was complete.');

export const stopped = (): ModelFailure => new ModelFailure('stopped', 'the call was stopped.');
