import {
  type Content,
  createFunctionResponsePartFromBase64,
  createPartFromFunctionResponse,
  Environment,
  FinishReason,
  type GenerateContentResponse,
  type GenerateContentResponseUsageMetadata as Usage,
  GoogleGenAI,
  type Part as GeminiPart,
  ThinkingLevel,
} from '@google/genai';
import { z } from 'zod';
import type { Reply, Tokens } from '../../../artifacts-schema/model.ts';
import { translateGemini, withheld } from '../computer/gemini.ts';
import { cutOff } from '../line.ts';
import { base64, type Connection, type Dialect, type Part, partsOf, type Request } from '../provider.ts';

const Cautioned = z.object({ safety_decision: z.object({ explanation: z.string().optional() }) });

const modelsOf = ({ setup, access, line }: Connection) =>
  new GoogleGenAI({
    // Without these two, the SDK would go looking for Google Cloud's credentials.
    apiKey: access.key ?? 'none',
    vertexai: false,
    httpOptions: { baseUrl: setup.endpoint, fetch: line.fetch, retryOptions: { attempts: 1 } },
  }).models;

const partOf = (part: Part): GeminiPart =>
  'text' in part ? part : { inlineData: { mimeType: 'image/png', data: base64(part.image) } };

function contentsOf(request: Request): Content[] {
  const { screen, earlierTurn } = request;
  const asked = { role: 'user', parts: partsOf(request).map(partOf) };
  if (!screen || !earlierTurn) return [asked];
  const turn = earlierTurn as GeminiPart[];
  const picture = createFunctionResponsePartFromBase64(base64(screen), 'image/png');
  const results = turn.flatMap(({ functionCall: call }): GeminiPart[] =>
    call ? [createPartFromFunctionResponse(call.id ?? '', call.name ?? '', {}, [picture])] : [],
  );
  return [asked, { role: 'model', parts: turn }, { role: 'user', parts: results }];
}

function tokensOf(usage?: Usage): Tokens | undefined {
  if (usage?.promptTokenCount === undefined) return undefined;
  const { cachedContentTokenCount: cacheRead = 0, candidatesTokenCount = 0, thoughtsTokenCount = 0 } = usage;
  const input = usage.promptTokenCount + (usage.toolUsePromptTokenCount ?? 0) - cacheRead;
  return { input, output: candidatesTokenCount + thoughtsTokenCount, cacheRead, cacheWrite: 0 };
}

function endingOf(reason: FinishReason): Reply['ending'] {
  if (reason === FinishReason.STOP) return 'complete';
  if (reason === FinishReason.MAX_TOKENS || reason === FinishReason.CONTINUATION) return 'truncated';
  return /MALFORMED|TOOL_CALL/.test(reason) ? 'malformed' : 'refused';
}

function replyOf(chunks: GenerateContentResponse[]): Reply {
  const candidates = chunks.flatMap((chunk) => chunk.candidates?.slice(0, 1) ?? []);
  const blocked = chunks.some((chunk) => chunk.promptFeedback?.blockReason);
  const reason = blocked
    ? FinishReason.SAFETY
    : candidates.findLast((last) => last.finishReason)?.finishReason;
  if (!reason) throw cutOff();
  const parts = candidates.flatMap((candidate) => candidate.content?.parts ?? []);
  const calls = parts.flatMap(({ functionCall }) => functionCall ?? []);
  const caution = calls.map(({ args }) => Cautioned.safeParse(args).data).find(Boolean)?.safety_decision;
  return {
    ending: endingOf(reason),
    text: parts.map(({ text, thought }) => (thought ? '' : (text ?? ''))).join(''),
    toolCalls: calls.map(({ name = '', args = {} }) => ({ name, input: args })),
    caution: caution && (caution.explanation || 'Google asks that a person agrees to this.'),
    turn: calls.length > 0 ? parts : undefined,
    tokens: tokensOf(chunks.findLast((chunk) => chunk.usageMetadata)?.usageMetadata),
  };
}

export const gemini: Dialect = {
  greet: (connection) => modelsOf(connection).list({ config: { pageSize: 1 } }),
  translate: translateGemini,
  async send(request, connection) {
    const { model, effort } = connection.setup;
    const computerUse = {
      environment: Environment.ENVIRONMENT_DESKTOP,
      excludedPredefinedFunctions: withheld,
    };
    const chunks = await modelsOf(connection).generateContentStream({
      model,
      contents: contentsOf(request),
      config: {
        systemInstruction: request.system,
        // Thoughts keep the stream from falling silent while the model reasons.
        thinkingConfig: effort && {
          thinkingLevel: z.enum(ThinkingLevel).parse(effort.toUpperCase()),
          includeThoughts: true,
        },
        ...(request.schema
          ? { responseMimeType: 'application/json', responseJsonSchema: request.schema }
          : { tools: [{ computerUse }] }),
      },
    });
    return replyOf(await Array.fromAsync(chunks));
  },
};
