import { Anthropic } from '@anthropic-ai/sdk';
import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import type { Reply } from '../../../artifacts-schema/model.ts';
import { translateAnthropic, withheld } from '../computer/anthropic.ts';
import { cutOff } from '../line.ts';
import { base64, type Connection, type Dialect, type Part, partsOf, type Request } from '../provider.ts';

const mostOutputTokens = 64_000;
const cached = { cache_control: { type: 'ephemeral' } } as const;

const endings: Record<Anthropic.StopReason, Reply['ending']> = {
  end_turn: 'complete',
  tool_use: 'complete',
  stop_sequence: 'truncated',
  max_tokens: 'truncated',
  pause_turn: 'truncated',
  model_context_window_exceeded: 'truncated',
  refusal: 'refused',
  schema_enforcement_failed: 'malformed',
};

const clientOf = ({ setup, access, line }: Connection) =>
  new Anthropic({
    baseURL: setup.endpoint,
    // Without a key, the SDK would go looking for other credentials.
    apiKey: access.key ?? 'none',
    fetch: line.fetch,
    maxRetries: 0,
    timeout: setup.limitMs,
    streamIdleTimeout: setup.limitMs,
    logLevel: 'off',
    openTelemetry: false,
  });

const blockOf = (part: Part): Anthropic.TextBlockParam | Anthropic.ImageBlockParam =>
  'text' in part
    ? { type: 'text', text: part.text }
    : { type: 'image', source: { type: 'base64', media_type: 'image/png', data: base64(part.image) } };

function messagesOf(request: Request): Anthropic.MessageParam[] {
  const { stable = [], screen, earlierTurn } = request;
  const content = partsOf(request).map((part, index) => ({
    ...blockOf(part),
    ...(index === stable.length - 1 && cached),
  }));
  if (!screen || !earlierTurn) return [{ role: 'user', content }];
  const turn = earlierTurn as Anthropic.ContentBlockParam[];
  const results = turn
    .filter((block) => block.type === 'tool_use')
    .map(({ id, toolset_name }): Anthropic.ToolResultBlockParam => ({
      type: 'tool_result',
      tool_use_id: id,
      toolset_name,
      content: [blockOf({ image: screen })],
    }));
  return [
    { role: 'user', content },
    { role: 'assistant', content: turn },
    { role: 'user', content: results },
  ];
}

function replyOf({ content, stop_reason, usage }: Anthropic.Message): Reply {
  if (!stop_reason) throw cutOff();
  const toolCalls = content.flatMap((block) =>
    block.type === 'tool_use' ? [{ name: block.name, input: block.input }] : [],
  );
  return {
    ending: endings[stop_reason] ?? 'truncated',
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    toolCalls,
    turn: toolCalls.length > 0 ? content : undefined,
    tokens: {
      input: usage.input_tokens,
      output: usage.output_tokens,
      cacheRead: usage.cache_read_input_tokens ?? 0,
      cacheWrite: usage.cache_creation_input_tokens ?? 0,
    },
  };
}

/** The SDK completes unfinished JSON, which would turn half of a coordinate into a whole one. */
async function finalMessage(stream: ReturnType<Anthropic['messages']['stream']>): Promise<Reply> {
  const inputs: string[] = [];
  for await (const event of stream) {
    if (event.type === 'content_block_delta' && event.delta.type === 'input_json_delta')
      inputs[event.index] = (inputs[event.index] ?? '') + event.delta.partial_json;
  }
  const reply = replyOf(await stream.finalMessage());
  try {
    for (const input of inputs) JSON.parse(input || '{}');
    return reply;
  } catch {
    return { ...reply, ending: reply.ending === 'complete' ? 'malformed' : reply.ending };
  }
}

export const anthropic: Dialect = {
  greet: async (connection) => clientOf(connection).models.list({ limit: 1 }),
  translate: translateAnthropic,
  send(request, connection) {
    const { system, schema } = request;
    return finalMessage(
      clientOf(connection).messages.stream({
        model: connection.setup.model,
        max_tokens: mostOutputTokens,
        system: [{ type: 'text', text: system, ...cached }],
        messages: messagesOf(request),
        output_config: {
          effort: connection.setup.effort as Anthropic.OutputConfig['effort'],
          format: schema && { type: 'json_schema', schema: transformJSONSchema(schema) },
        },
        tools: schema ? undefined : [{ type: 'computer_toolset_20260801', configs: withheld }],
      }),
    );
  },
};
