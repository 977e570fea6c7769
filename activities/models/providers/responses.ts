import type {
  Response,
  ResponseComputerToolCall,
  ResponseInputContent,
  ResponseInputItem,
  ResponseUsage,
} from 'openai/resources/responses/responses';
import type { Reply, Tokens } from '../../../artifacts-schema/model.ts';
import { translateOpenAi } from '../computer/openai.ts';
import { failureOfStatus } from '../failure.ts';
import { cutOff } from '../line.ts';
import { dataUrl, type Dialect, type Part, partsOf, type Request } from '../provider.ts';
import { listModels, openAiClient } from './openai-client.ts';

const contentOf = (part: Part): ResponseInputContent =>
  'text' in part
    ? { type: 'input_text', text: part.text }
    : { type: 'input_image', image_url: dataUrl(part.image), detail: 'high' };

const isComputerCall = (item: { type?: unknown }): item is ResponseComputerToolCall =>
  item.type === 'computer_call';

function inputOf(request: Request): ResponseInputItem[] {
  const { screen, earlierTurn = [] } = request;
  const turn = earlierTurn as ResponseInputItem[];
  const pictures = turn.filter(isComputerCall).map(({ call_id }): ResponseInputItem => ({
    type: 'computer_call_output',
    call_id,
    output: { type: 'computer_screenshot', image_url: screen && dataUrl(screen) },
  }));
  return [{ role: 'user', content: partsOf(request).map(contentOf) }, ...turn, ...pictures];
}

function tokensOf({ input_tokens, input_tokens_details, output_tokens }: ResponseUsage): Tokens {
  const cacheRead = input_tokens_details?.cached_tokens ?? 0;
  const cacheWrite = input_tokens_details?.cache_write_tokens ?? 0;
  return { input: input_tokens - cacheRead - cacheWrite, output: output_tokens, cacheRead, cacheWrite };
}

function endingOf({ status, incomplete_details, error }: Response, refused: boolean): Reply['ending'] {
  if (refused || incomplete_details?.reason === 'content_filter' || error?.code.includes('policy'))
    return 'refused';
  if (!error) return status === 'completed' ? 'complete' : 'truncated';
  const statuses: Record<string, number> = { server_error: 500, rate_limit_exceeded: 429 };
  throw failureOfStatus(statuses[error.code] ?? 400, JSON.stringify(error));
}

function replyOf(response: Response): Reply {
  const content = response.output.flatMap((item) => (item.type === 'message' ? item.content : []));
  const calls = response.output.filter(isComputerCall);
  const actions = calls.flatMap(({ action, actions }) => actions ?? (action ? [action] : []));
  const cautions = calls.flatMap((call) => call.pending_safety_checks ?? []);
  return {
    ending: endingOf(
      response,
      content.some(({ type }) => type === 'refusal'),
    ),
    text: content.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join(''),
    toolCalls: actions.map((action) => ({ name: action.type, input: action })),
    caution: cautions.map(({ message, code, id }) => message ?? code ?? id).join(' ') || undefined,
    turn: calls.length > 0 ? response.output : undefined,
    tokens: response.usage ? tokensOf(response.usage) : undefined,
  };
}

export const responses: Dialect = {
  greet: listModels,
  translate: translateOpenAi,
  async send(request, connection) {
    const { model, effort } = connection.setup;
    const { purpose: name, system, schema } = request;
    const events = await openAiClient(connection).responses.create({
      model,
      instructions: system,
      input: inputOf(request),
      // Summaries keep the stream from falling silent while the model reasons.
      reasoning: effort && { effort, summary: 'auto' },
      ...(schema
        ? { text: { format: { type: 'json_schema', name, schema, strict: true } } }
        : { tools: [{ type: 'computer' }], include: ['reasoning.encrypted_content'] }),
      store: false,
      stream: true,
    });
    for await (const event of events) {
      if (
        event.type === 'response.completed' ||
        event.type === 'response.incomplete' ||
        event.type === 'response.failed'
      )
        return replyOf(event.response);
    }
    throw cutOff();
  },
};
