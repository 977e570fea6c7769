import type {
  ChatCompletion,
  ChatCompletionChunk,
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming as Parameters,
} from 'openai/resources/chat/completions';
import type { ModelSetup, Reply, Tokens } from '../../../artifacts-schema/model.ts';
import { cutOff } from '../line.ts';
import { dataUrl, type Dialect, type Part, partsOf, type Request } from '../provider.ts';
import { listModels, openAiClient } from './openai-client.ts';

const contentOf = (part: Part): ChatCompletionContentPart =>
  'text' in part
    ? { type: 'text', text: part.text }
    : { type: 'image_url', image_url: { url: dataUrl(part.image), detail: 'high' } };

function formatOf({ purpose: name, schema }: Request, mode: ModelSetup['output']): Partial<Parameters> {
  if (mode === 'json_object') return { response_format: { type: 'json_object' } };
  if (mode === 'json_schema')
    return { response_format: { type: 'json_schema', json_schema: { name, schema, strict: true } } };
  return {
    tools: [{ type: 'function', function: { name, parameters: schema, strict: true } }],
    tool_choice: { type: 'function', function: { name } },
  };
}

/** Servers that enforce a schema by grammar never show it to the model, which then misses what its fields mean. */
const systemOf = ({ system, schema }: Request, mode: ModelSetup['output']) =>
  mode === 'function'
    ? system
    : `${system}\n\nReply with one JSON object that fits this JSON Schema, and nothing else:\n${JSON.stringify(schema)}`;

function tokensOf({ usage }: ChatCompletionChunk): Tokens | undefined {
  if (!Number.isInteger(usage?.prompt_tokens) || !usage) return undefined;
  const cacheRead = usage.prompt_tokens_details?.cached_tokens ?? 0;
  const cacheWrite = usage.prompt_tokens_details?.cache_write_tokens ?? 0;
  const input = usage.prompt_tokens - cacheRead - cacheWrite;
  return { input, output: usage.completion_tokens ?? 0, cacheRead, cacheWrite };
}

async function gather(chunks: AsyncIterable<ChatCompletionChunk> | ChatCompletionChunk[]): Promise<Reply> {
  let [content, argumentText, refusal] = ['', '', ''];
  let finish: string | undefined;
  let tokens: Tokens | undefined;
  for await (const chunk of chunks) {
    const { delta, finish_reason } = chunk.choices?.[0] ?? {};
    content += delta?.content ?? '';
    refusal += delta?.refusal ?? '';
    for (const call of delta?.tool_calls ?? []) argumentText += call.function?.arguments ?? '';
    finish = finish_reason ?? finish;
    tokens = tokensOf(chunk) ?? tokens;
  }
  if (!finish || finish === 'abort' || finish === 'error') throw cutOff();
  const ending =
    refusal || finish === 'content_filter' ? 'refused' : finish === 'length' ? 'truncated' : 'complete';
  return { ending, text: refusal || argumentText || content, toolCalls: [], tokens };
}

/** Some gateways answer all at once, though they were asked to stream. */
const asChunk = ({ choices, ...completion }: ChatCompletion): ChatCompletionChunk => ({
  ...completion,
  object: 'chat.completion.chunk',
  choices: choices.map(({ message, ...choice }) => ({
    ...choice,
    delta: message as ChatCompletionChunk.Choice.Delta,
  })),
});

export const chatCompletions: Dialect = {
  greet: listModels,
  async send(request, connection) {
    const { model, effort, output } = connection.setup;
    const { data: chunks, response } = await openAiClient(connection)
      .chat.completions.create({
        ...formatOf(request, output),
        model,
        reasoning_effort: effort,
        messages: [
          { role: 'system', content: systemOf(request, output) },
          { role: 'user', content: partsOf(request).map(contentOf) },
        ],
        stream: true,
        stream_options: { include_usage: true },
      })
      .withResponse();
    const unstreamed = response.headers.get('content-type')?.includes('application/json');
    return gather(unstreamed ? [asChunk((await response.json()) as ChatCompletion)] : chunks);
  },
};
