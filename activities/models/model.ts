import type { z } from 'zod';
import type { Point } from '../../artifacts-schema/geometry.ts';
import type { ModelPlan } from '../../artifacts-schema/model-action.ts';
import { type ModelCall, modelName, type ModelSetup, type Reply } from '../../artifacts-schema/model.ts';
import type { Store } from '../store/store.ts';
import { type Budget, costOf } from './budget.ts';
import { toActions } from './computer/gestures.ts';
import { WrittenPlan } from './computer/written.ts';
import { viewOf } from './computer/view.ts';
import { dialects } from './dialects.ts';
import { keepExchange, keepImages, replayExchange } from './exchanges.ts';
import { ModelFailure } from './failure.ts';
import { Line, stopped } from './line.ts';
import type { Access, Prompt, Request } from './provider.ts';
import { jsonSchemaOf, type Reading, readJson } from './structured.ts';

export type CallOptions = {
  /** Asked before each call, and given its account afterwards, however it ends. */
  budget: Budget;
  signal?: AbortSignal;
};

type Checked<T> = CallOptions & { check?: (value: T) => string[] | Promise<string[]> };

const preflightMs = 45_000;
const quotedReplyLength = 60_000;

const endings = {
  refused: 'it declined to answer.',
  truncated: 'its reply was cut short by a limit on tokens. Raise that limit, or use another model.',
  malformed: 'it could not form its reply.',
};

function withCorrection(request: Request, { text, toolCalls }: Reply, faults: string[]): Request {
  const said = (toolCalls.length > 0 ? JSON.stringify(toolCalls) : text).slice(0, quotedReplyLength);
  const list = faults.map((fault) => `- ${fault}`).join('\n');
  const correction = `Your last reply was not used:\n\n${said}\n\nIts faults:\n${list}\n\nReply again, in full, without them.`;
  return { ...request, parts: [...request.parts, { text: correction }] };
}

/** Every method throws a `ModelFailure` rather than return anything partial. None retries a failed connection. */
export class Model {
  readonly setup: ModelSetup;
  readonly #access: Access;
  readonly #store: Store;

  constructor(setup: ModelSetup, access: Access, store: Store) {
    this.setup = setup;
    this.#access = access;
    this.#store = store;
  }

  /** Shows, for no tokens, that the provider can be reached and accepts the sign-in. */
  async preflight(signal?: AbortSignal): Promise<void> {
    if (this.setup.replayFrom) return;
    const dialect = await dialects[this.setup.protocol]();
    const setup = { ...this.setup, limitMs: Math.min(preflightMs, this.setup.limitMs) };
    const line = new Line(setup, this.#access.key);
    await line
      .carry(() => dialect.greet({ setup, access: this.#access, line }), signal)
      .catch((error: ModelFailure) => {
        // Not every compatible server lists its models.
        if (error.kind !== 'rejected' && error.kind !== 'cut-off') throw this.#named(error);
      });
  }

  /**
   * `schema` is an object whose optional fields are `.optional()`, never `.nullable()`, and which holds no record.
   * A reply that it or `check` faults is asked for once more, with the faults quoted.
   */
  ask<T>(prompt: Prompt, schema: z.ZodType<T>, options: Checked<T>): Promise<T> {
    return this.#obtain({ ...prompt, schema: jsonSchemaOf(schema) }, options, ({ text }) =>
      readJson(text, schema),
    );
  }

  /** Asks what to do on `screen`, a PNG, through the provider's computer-use tool if it has one. */
  async act(
    { screen, pointer, ...prompt }: Prompt & { screen: Uint8Array; pointer?: Point },
    options: Checked<ModelPlan>,
  ): Promise<ModelPlan> {
    const view = await viewOf(screen, this.setup.coordinates);
    const { translate } = await dialects[this.setup.protocol]();
    if (translate) {
      return this.#obtain({ ...prompt, screen: view.image }, options, ({ toolCalls, text, caution }) => {
        const reading = toActions(() => toolCalls.flatMap(translate), view, pointer);
        return 'value' in reading ? { value: { actions: reading.value, message: text, caution } } : reading;
      });
    }
    const parts = [...prompt.parts, { text: view.convention }, { image: view.image }];
    return this.#obtain({ ...prompt, parts, schema: jsonSchemaOf(WrittenPlan) }, options, ({ text }) => {
      const plan = readJson(text, WrittenPlan);
      if ('faults' in plan) return plan;
      const reading = toActions(() => plan.value.actions, view);
      return 'value' in reading
        ? { value: { actions: reading.value, message: plan.value.message } }
        : reading;
    });
  }

  async #obtain<T>(first: Request, options: Checked<T>, read: (reply: Reply) => Reading<T>): Promise<T> {
    for (let request = first, corrected = false; ;) {
      const { reply, call } = await this.#call(request, options);
      if (onlyLooks(reply) && !request.earlierTurn) {
        request = { ...request, earlierTurn: reply.turn ?? [] };
        continue;
      }
      const reading = read(reply);
      const found = 'value' in reading ? await options.check?.(reading.value) : reading.faults;
      const faults = found?.slice(0, 20) ?? [];
      if ('value' in reading && faults.length === 0) return reading.value;
      call.failure = 'malformed';
      if (corrected)
        throw this.#named(
          new ModelFailure('malformed', `its reply was unusable twice: ${faults.slice(0, 5).join('; ')}.`),
        );
      [request, corrected] = [withCorrection(request, reply, faults), true];
    }
  }

  async #call(request: Request, { budget, signal }: CallOptions): Promise<{ reply: Reply; call: ModelCall }> {
    const { setup } = this;
    const send = await this.#sender(request);
    if (signal?.aborted) throw this.#named(stopped());
    budget.allowCall(setup);
    const call: ModelCall = {
      model: modelName(setup),
      effort: setup.effort,
      purpose: request.purpose,
      latencyMs: 0,
    };
    budget.calls.push(call);
    const line = new Line(setup, this.#access.key);
    try {
      const sending = line
        .carry(() => send(line), signal)
        .finally(() => {
          Object.assign(call, { latencyMs: line.elapsedMs, firstByteMs: line.firstByteMs });
        });
      const [said] = await Promise.all([sending, keepImages(this.#store, request)]);
      const reply = { ...said, text: line.conceal(said.text) };
      call.tokens = reply.tokens;
      if (setup.replayFrom) Object.assign(call, { replayed: true, costUsd: 0 });
      else call.costUsd = costOf(reply.tokens, setup.price);
      call.exchange = await keepExchange(this.#store, setup, request, reply);
      if (signal?.aborted) throw stopped();
      if (reply.ending !== 'complete') throw new ModelFailure(reply.ending, endings[reply.ending]);
      return { reply, call };
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      call.failure = error.kind;
      throw this.#named(error);
    }
  }

  async #sender(request: Request): Promise<(line: Line) => Promise<Reply>> {
    const { setup } = this;
    const { replayFrom } = setup;
    if (replayFrom) return () => replayExchange(replayFrom, setup, request);
    const dialect = await dialects[setup.protocol]();
    return (line) => dialect.send(request, { setup, access: this.#access, line });
  }

  #named(failure: ModelFailure): ModelFailure {
    return failure.of(modelName(this.setup));
  }
}

const onlyLooks = ({ toolCalls }: Reply) =>
  toolCalls.length > 0 && toolCalls.every(({ name }) => /^(take_)?screenshot$/.test(name));
