import type { z } from 'zod';

/** One call over a framed stream: a request, any number of events, and a reply. */
export type Operation = { request: z.ZodType; reply: z.ZodType; event?: z.ZodType };
export type Operations = Record<string, Operation>;

export type RequestOf<O extends Operation> = z.infer<O['request']>;
export type ReplyOf<O extends Operation> = z.infer<O['reply']>;
export type EventOf<O extends Operation> = O extends { event: infer E extends z.ZodType }
  ? z.infer<E>
  : never;

/** `signal` aborts when the caller cancels or the stream closes. */
export type CallContext<O extends Operation> = { signal: AbortSignal; emit: (event: EventOf<O>) => void };

export type Handlers<T extends Operations> = {
  [Name in keyof T]: (
    request: RequestOf<T[Name]>,
    context: CallContext<T[Name]>,
  ) => Promise<ReplyOf<T[Name]>>;
};

/** Aborting `signal` asks the handler to end early; the call still settles with the handler's own answer. */
export type Call<T extends Operations> = <Name extends keyof T & string>(
  name: Name,
  request: RequestOf<T[Name]>,
  options?: { signal?: AbortSignal; onEvent?: (event: EventOf<T[Name]>) => void },
) => Promise<ReplyOf<T[Name]>>;
