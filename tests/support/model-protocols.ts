// What each provider's server streams for one answer, as its SDK's types describe it.

const halves = (text) => [text.slice(0, text.length / 2), text.slice(text.length / 2)];

function chat({ text, ending, tokens }, request) {
  const chunk = (fields) => ({
    id: 'chatcmpl-1',
    object: 'chat.completion.chunk',
    created: 1,
    model: request.model,
    ...fields,
  });
  const delta = (delta, finish_reason = null) => chunk({ choices: [{ index: 0, delta, finish_reason }] });
  const name = request.tools?.[0].function.name;
  const piece = (part, index) => {
    if (ending === 'refused') return { refusal: part };
    const call =
      index === 0
        ? { id: 'call_1', type: 'function', function: { name, arguments: part } }
        : { function: { arguments: part } };
    return name ? { tool_calls: [{ index: 0, ...call }] } : { content: part };
  };
  const usage = tokens && {
    prompt_tokens: tokens.input + tokens.cacheRead,
    completion_tokens: tokens.output,
    prompt_tokens_details: { cached_tokens: tokens.cacheRead },
  };
  return {
    body: [delta({ role: 'assistant' }), ...halves(text).map((part, index) => delta(piece(part, index)))],
    end: [
      delta({}, ending === 'truncated' ? 'length' : name ? 'tool_calls' : 'stop'),
      chunk({ choices: [], usage }),
      '[DONE]',
    ],
  };
}

function responses({ text, ending, tokens, toolCalls, caution }) {
  const content = [
    ending === 'refused'
      ? { type: 'refusal', refusal: text }
      : { type: 'output_text', text, annotations: [] },
  ];
  const call = {
    type: 'computer_call',
    id: 'cu_1',
    call_id: 'call_1',
    status: 'completed',
    actions: toolCalls.map(({ name, input }) => ({ type: name, ...input })),
    pending_safety_checks: caution ? [{ id: 'sc_1', message: caution }] : [],
  };
  const status = ending === 'truncated' ? 'incomplete' : 'completed';
  const response = {
    id: 'resp_1',
    object: 'response',
    status,
    error: null,
    incomplete_details: ending === 'truncated' ? { reason: 'max_output_tokens' } : null,
    output: [
      { type: 'message', id: 'msg_1', role: 'assistant', status, content },
      ...(toolCalls.length > 0 ? [call] : []),
    ],
    usage: tokens && {
      input_tokens: tokens.input + tokens.cacheRead,
      input_tokens_details: { cached_tokens: tokens.cacheRead, cache_write_tokens: 0 },
      output_tokens: tokens.output,
    },
  };
  return {
    body: [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
      { type: 'response.output_item.added', output_index: 0, item: { ...response.output[0], content: [] } },
      ...halves(text).map((delta) => ({
        type: 'response.output_text.delta',
        item_id: 'msg_1',
        output_index: 0,
        content_index: 0,
        delta,
      })),
    ],
    end: [
      ...response.output.map((item, output_index) => ({
        type: 'response.output_item.done',
        output_index,
        item,
      })),
      {
        type: `response.${status}`,
        response: {
          ...response,
          usage: tokens && {
            ...response.usage,
            total_tokens: tokens.input + tokens.cacheRead + tokens.output,
          },
        },
      },
    ],
  };
}

function anthropic({ text, ending, tokens, toolCalls }, request) {
  const block = (index, content_block, deltas) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
  const tool = ({ name, input }, index) =>
    block(
      index + 1,
      {
        type: 'tool_use',
        id: `toolu_${index}`,
        name,
        toolset_name: 'computer',
        caller: { type: 'direct' },
        input: {},
      },
      halves(typeof input === 'string' ? input : JSON.stringify(input)).map((partial_json) => ({
        type: 'input_json_delta',
        partial_json,
      })),
    );
  const usage = { input_tokens: tokens.input, output_tokens: 1, cache_read_input_tokens: tokens.cacheRead };
  const message = {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model: request.model,
    content: [],
    stop_reason: null,
    usage,
  };
  const stop_reason =
    { truncated: 'max_tokens', refused: 'refusal' }[ending] ??
    (toolCalls.length > 0 ? 'tool_use' : 'end_turn');
  return {
    body: [
      { type: 'message_start', message },
      ...block(
        0,
        { type: 'text', text: '' },
        halves(text).map((part) => ({ type: 'text_delta', text: part })),
      ),
      ...toolCalls.flatMap(tool),
    ],
    end: [
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: tokens.output } },
      { type: 'message_stop' },
    ],
  };
}

function gemini({ text, ending, tokens, toolCalls, caution }) {
  const chunk = (parts, finishReason?) => ({
    candidates: [{ index: 0, content: { role: 'model', parts }, finishReason }],
  });
  const safety = caution && { safety_decision: { decision: 'require_confirmation', explanation: caution } };
  const calls = toolCalls.map(({ name, input }) => ({
    functionCall: { name, args: { ...input, ...safety } },
    thoughtSignature: 'c2ln',
  }));
  const usageMetadata = tokens && {
    promptTokenCount: tokens.input + tokens.cacheRead,
    cachedContentTokenCount: tokens.cacheRead,
    candidatesTokenCount: tokens.output - 1,
    thoughtsTokenCount: 1,
  };
  return {
    body: [
      chunk([{ text: 'Thinking.', thought: true }]),
      ...halves(text).map((part) => chunk([{ text: part }])),
    ],
    end: [
      { ...chunk(calls, { truncated: 'MAX_TOKENS', refused: 'SAFETY' }[ending] ?? 'STOP'), usageMetadata },
    ],
  };
}

export const protocols = [
  { path: /\/chat\/completions$/, stream: chat },
  { path: /\/responses$/, stream: responses },
  { path: /\/v1\/messages/, stream: anthropic },
  { path: /:streamGenerateContent/, stream: gemini },
];
