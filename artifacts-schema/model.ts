import { z } from 'zod';
import { artifact, Hash } from './artifact.ts';

export const Effort = z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']);
export type Effort = z.infer<typeof Effort>;

export const ModelRole = z.enum(['compile', 'run', 'recovery', 'strong']);
export type ModelRole = z.infer<typeof ModelRole>;

/** As a person gives it, such as `openai/NAME` and `high`. */
export const ModelChoice = z.strictObject({ model: z.string().optional(), effort: z.string().optional() });
export type ModelChoice = z.infer<typeof ModelChoice>;

export const Provider = z.enum(['openai', 'anthropic', 'google', 'codex']);
export type Provider = z.infer<typeof Provider>;

export const Protocol = z.enum(['responses', 'chat', 'anthropic', 'gemini', 'codex']);
export type Protocol = z.infer<typeof Protocol>;

/** How a Chat Completions server is asked for JSON. */
export const OutputMode = z.enum(['json_schema', 'json_object', 'function']);
export const Coordinates = z.enum(['pixels', 'thousandths']);
export type Coordinates = z.infer<typeof Coordinates>;

/** In US dollars for a million tokens. */
export const Price = z.strictObject({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number().optional(),
  cacheWrite: z.number().optional(),
});
export type Price = z.infer<typeof Price>;

/** All that is needed to call a model, except its key. It is safe to store. */
export const ModelSetup = z.strictObject({
  provider: Provider,
  model: z.string(),
  effort: Effort.optional(),
  protocol: Protocol,
  /** A base URL, or for Codex the program. */
  endpoint: z.string(),
  /** Whether there was a key for it, so that a restarted worker knows that it lacks one. */
  keyed: z.boolean(),
  output: OutputMode,
  coordinates: Coordinates,
  /** Whether a run asks for its plans through the provider's computer-use tool, and not as JSON. */
  computerUse: z.boolean(),
  price: Price.optional(),
  inactivityMs: z.number(),
  limitMs: z.number(),
  /** Folders that exchanges are copied to, and answered from. */
  recordTo: z.string().optional(),
  replayFrom: z.string().optional(),
});
export type ModelSetup = z.infer<typeof ModelSetup>;

export const modelName = ({ provider, model }: Pick<ModelSetup, 'provider' | 'model'>): string =>
  `${provider}/${model}`;

/** `input` leaves out what the cache read or wrote, and `output` includes reasoning. */
export const Tokens = z.strictObject({
  input: z.int(),
  output: z.int(),
  cacheRead: z.int(),
  cacheWrite: z.int(),
});
export type Tokens = z.infer<typeof Tokens>;

/** Asking again may help. */
export const passingFailures = ['unreachable', 'overloaded', 'rate-limited', 'stalled', 'cut-off'] as const;

export const FailureKind = z.enum([
  ...passingFailures,
  'keyless',
  'unauthorized',
  'quota',
  'rejected',
  'overlong',
  'refused',
  'truncated',
  'malformed',
  'over-budget',
  'unrecorded',
  'stopped',
]);
export type FailureKind = z.infer<typeof FailureKind>;

/** The account of one call. What the provider did not report, and a cost with no price, is absent. */
export const ModelCall = z.strictObject({
  model: z.string(),
  effort: Effort.optional(),
  purpose: z.string(),
  tokens: Tokens.optional(),
  costUsd: z.number().optional(),
  firstByteMs: z.number().optional(),
  latencyMs: z.number(),
  failure: FailureKind.optional(),
  exchange: Hash.optional(),
  replayed: z.literal(true).optional(),
});
export type ModelCall = z.infer<typeof ModelCall>;

export const ModelLimits = z.strictObject({
  calls: z.int().nonnegative().optional(),
  actions: z.int().nonnegative().optional(),
  spendUsd: z.number().nonnegative().optional(),
});
export type ModelLimits = z.infer<typeof ModelLimits>;

/** `spendUsd` is absent once the cost of an answered call is unknown. */
export const ModelUse = z.strictObject({ calls: z.int(), actions: z.int(), spendUsd: z.number().optional() });
export type ModelUse = z.infer<typeof ModelUse>;

/** What a model said, before any of it is believed. */
export const Reply = z.strictObject({
  ending: z.enum(['complete', 'truncated', 'refused', 'malformed']),
  text: z.string(),
  /** Calls of the provider's computer-use tool, in its own words. */
  toolCalls: z.array(z.strictObject({ name: z.string(), input: z.unknown() })),
  /** Why the provider wants a person to agree before they are carried out. */
  caution: z.string().optional(),
  /** The provider's own form of all this, which it needs back in order to go on. */
  turn: z.array(z.unknown()).optional(),
  tokens: Tokens.optional(),
});
export type Reply = z.infer<typeof Reply>;

const StoredPart = z.union([z.strictObject({ text: z.string() }), z.strictObject({ image: Hash })]);

/** A request and its reply. It names no key and no endpoint, so it replays anywhere. */
export const Exchange = artifact('exchange', {
  request: z.strictObject({
    model: z.string(),
    effort: Effort.optional(),
    purpose: z.string(),
    system: z.string(),
    parts: z.array(StoredPart),
    schema: z.record(z.string(), z.unknown()).optional(),
    screen: Hash.optional(),
    earlierTurn: z.array(z.unknown()).optional(),
  }),
  reply: Reply,
});
export type Exchange = z.infer<typeof Exchange>;
