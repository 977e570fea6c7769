import { z } from 'zod';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { RequestOf } from '../../artifacts-schema/operations/operation.ts';
import { serviceOperations, type ServiceOperations } from '../../artifacts-schema/operations/services.ts';
import { callStack } from '../../workers/client/session.ts';

/** What a call says while it goes on. `recording`: from here on, no event can be missed. */
export type News = { note: string } | { recording: true };

/** `signal` aborts when the page goes away or cancels. */
export type Asker = { signal: AbortSignal; tell: (news: News) => void };

/** An answer is a line of JSON for each piece of news, and then one with the reply or the error. */
export type Line = { news: News } | { reply?: unknown } | { error: string };

export type Endpoint<Request, Reply> = {
  parse: (body: unknown) => Request;
  answer(request: Request, asker: Asker): Promise<Reply>;
};

export function endpoint<Request, Reply>(
  schema: z.ZodType<Request>,
  answer: (request: Request, asker: Asker) => Promise<Reply>,
): Endpoint<Request, Reply> {
  function parse(body: unknown): Request {
    const parsed = schema.safeParse(body);
    if (parsed.success) return parsed.data;
    throw new UsageError(z.prettifyError(parsed.error));
  }
  return { parse, answer };
}

/** One of the worker's services, as it is. */
export const service = <Name extends keyof ServiceOperations>(name: Name) =>
  endpoint(
    serviceOperations[name].request as z.ZodType as z.ZodType<RequestOf<ServiceOperations[Name]>>,
    (request, { signal }) => callStack(name, request, { signal }),
  );

export const nothing = z.strictObject({});
export const page = { offset: z.int().nonnegative(), limit: z.int().min(1).max(500) };
