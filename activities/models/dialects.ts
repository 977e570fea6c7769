import type { Protocol } from '../../artifacts-schema/model.ts';
import type { Dialect } from './provider.ts';

/** Each SDK is loaded when it is first used. */
export const dialects: Record<Protocol, () => Promise<Dialect>> = {
  chat: async () => (await import('./providers/chat-completions.ts')).chatCompletions,
  responses: async () => (await import('./providers/responses.ts')).responses,
  anthropic: async () => (await import('./providers/anthropic.ts')).anthropic,
  gemini: async () => (await import('./providers/gemini.ts')).gemini,
  codex: async () => (await import('./providers/codex.ts')).codex,
};
