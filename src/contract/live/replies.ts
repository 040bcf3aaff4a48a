// Reads a live language model's answer, streamed or whole, in each wire format.
import type { Protocol, ToolCall } from '../../protocol/exchange.js';
import { jsonOf, listAt, numberAt } from '../../protocol/json.js';
import { isRecord, stringAt, valueAt } from '../../text/structured.js';

export interface ModelReply {
  /** Whether the format's own sign of an ending arrived. */
  complete: boolean;
  /** An error that the endpoint sent inside a successful response. */
  error: string | null;
  model: string | null;
  text: string;
  calls: ToolCall[];
  /** Calls of tools that the endpoint ran itself, such as a web search. The client sends no result for them. */
  hostedCalls: ToolCall[];
  inputTokens: number | null;
  /** The parts of the input that were read from the endpoint's cache, and written to it. */
  cachedTokens: number;
  cacheWriteTokens: number;
  outputTokens: number | null;
  /** In US dollars, where the endpoint says. */
  cost: number | null;
}

const READERS: Record<Protocol, (events: readonly unknown[], reply: ModelReply) => void> = {
  'openai-chat': readChat,
  'openai-responses': readResponses,
  'anthropic-messages': readMessages,
  gemini: readGemini,
};

export function readReply(protocol: Protocol, body: string): ModelReply {
  const events = eventsOf(body);
  const failure = events.map((event) => valueAt(event, 'error') ?? valueAt(event, 'response', 'error')).find(Boolean);
  const reply: ModelReply = {
    complete: false,
    error: failure ? (stringAt(failure, 'message') ?? JSON.stringify(failure)) : null,
    model: null,
    text: '',
    calls: [],
    hostedCalls: [],
    inputTokens: null,
    cachedTokens: 0,
    cacheWriteTokens: 0,
    outputTokens: null,
    cost: null,
  };
  READERS[protocol](events, reply);
  return reply;
}

function eventsOf(body: string): unknown[] {
  if (/^\s*[[{]/.test(body)) return [jsonOf(body)].flat();
  return body.split(/\r?\n\r?\n/).map((event) => {
    const lines = event.split(/\r?\n/).filter((line) => line.startsWith('data:'));
    return jsonOf(lines.map((line) => line.slice('data:'.length)).join('\n'));
  });
}

function readChat(events: readonly unknown[], reply: ModelReply): void {
  const calls = new Map<unknown, { name: string; json: string }>();
  let current: unknown;
  for (const event of events) {
    reply.model = stringAt(event, 'model') || reply.model;
    reply.inputTokens = numberAt(event, 'usage', 'prompt_tokens') ?? reply.inputTokens;
    reply.cachedTokens = numberAt(event, 'usage', 'prompt_tokens_details', 'cached_tokens') ?? reply.cachedTokens;
    reply.outputTokens = numberAt(event, 'usage', 'completion_tokens') ?? reply.outputTokens;
    reply.cost = numberAt(event, 'usage', 'cost') ?? reply.cost;
    const [choice] = listAt(event, 'choices');
    if (stringAt(choice, 'finish_reason')) reply.complete = true;
    const message = valueAt(choice, 'delta') ?? valueAt(choice, 'message');
    reply.text += stringAt(message, 'content') ?? '';
    for (const piece of listAt(message, 'tool_calls')) {
      const name = stringAt(piece, 'function', 'name') ?? stringAt(piece, 'custom', 'name') ?? '';
      // A whole message has no indexes, and some servers leave them out of a stream.
      current = numberAt(piece, 'index') ?? (name ? Symbol() : current);
      const call = calls.get(current) ?? { name: '', json: '' };
      const json = stringAt(piece, 'function', 'arguments') ?? stringAt(piece, 'custom', 'input') ?? '';
      calls.set(current, { name: call.name || name, json: call.json + json });
    }
  }
  reply.calls = [...calls.values()].map(({ name, json }) => ({ name, input: inputOf(json) }));
}

function readResponses(events: readonly unknown[], reply: ModelReply): void {
  let items: unknown[] = [];
  for (const event of events) {
    if (stringAt(event, 'type') === 'response.output_item.done') items.push(valueAt(event, 'item'));
    const response = valueAt(event, 'response') ?? (valueAt(event, 'output') ? event : null);
    reply.model = stringAt(response, 'model') || reply.model;
    reply.inputTokens = numberAt(response, 'usage', 'input_tokens') ?? reply.inputTokens;
    reply.cachedTokens = numberAt(response, 'usage', 'input_tokens_details', 'cached_tokens') ?? reply.cachedTokens;
    reply.outputTokens = numberAt(response, 'usage', 'output_tokens') ?? reply.outputTokens;
    reply.cost = numberAt(response, 'usage', 'cost') ?? reply.cost;
    const state = response === event ? `response.${stringAt(event, 'status')}` : stringAt(event, 'type');
    if (state !== 'response.completed' && state !== 'response.incomplete') continue;
    reply.complete = true;
    if (items.length === 0) items = listAt(response, 'output');
  }
  for (const item of items) {
    const [type, name] = [stringAt(item, 'type'), stringAt(item, 'name') ?? ''];
    if (type === 'function_call') reply.calls.push({ name, input: inputOf(stringAt(item, 'arguments') ?? '') });
    if (type === 'custom_tool_call') reply.calls.push({ name, input: stringAt(item, 'input') ?? '' });
    if (type === 'local_shell_call') reply.calls.push({ name: 'local_shell', input: inputOf(valueAt(item, 'action')) });
    const [, hosted] = /^(web_search|file_search|code_interpreter|image_generation|mcp)_call$/.exec(type ?? '') ?? [];
    if (hosted) reply.hostedCalls.push({ name: hosted, input: inputOf(valueAt(item, 'action') ?? item) });
    if (type === 'message') for (const part of listAt(item, 'content')) reply.text += stringAt(part, 'text') ?? '';
  }
}

function readMessages(events: readonly unknown[], reply: ModelReply): void {
  const calls = new Map<unknown, { name: string; input: unknown; json: string; type: string }>();
  const open = (key: unknown, block: unknown) => {
    reply.text += stringAt(block, 'text') ?? '';
    const type = stringAt(block, 'type') ?? '';
    if (type.endsWith('tool_use'))
      calls.set(key, { name: stringAt(block, 'name') ?? '', input: valueAt(block, 'input'), json: '', type });
  };
  for (const event of events) {
    const message = valueAt(event, 'message') ?? event;
    reply.model = stringAt(message, 'model') || reply.model;
    // Cached input is counted apart from the rest.
    const inputs = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'];
    reply.inputTokens = sumAt(valueAt(message, 'usage'), inputs) || reply.inputTokens;
    reply.cachedTokens = numberAt(message, 'usage', 'cache_read_input_tokens') ?? reply.cachedTokens;
    reply.cacheWriteTokens = numberAt(message, 'usage', 'cache_creation_input_tokens') ?? reply.cacheWriteTokens;
    reply.outputTokens = numberAt(message, 'usage', 'output_tokens') ?? reply.outputTokens;
    if (stringAt(event, 'type') === 'message_stop' || stringAt(event, 'stop_reason')) reply.complete = true;
    for (const block of listAt(message, 'content')) open(block, block);
    open(valueAt(event, 'index'), valueAt(event, 'content_block'));
    reply.text += stringAt(event, 'delta', 'text') ?? '';
    const call = calls.get(valueAt(event, 'index'));
    if (call) call.json += stringAt(event, 'delta', 'partial_json') ?? '';
  }
  for (const { name, input, json, type } of calls.values())
    (type === 'tool_use' ? reply.calls : reply.hostedCalls).push({ name, input: inputOf(json || input) });
}

function readGemini(events: readonly unknown[], reply: ModelReply): void {
  for (const event of events) {
    const usage = valueAt(event, 'usageMetadata');
    reply.model = stringAt(event, 'modelVersion') || reply.model;
    reply.inputTokens = numberAt(usage, 'promptTokenCount') ?? reply.inputTokens;
    reply.cachedTokens = numberAt(usage, 'cachedContentTokenCount') ?? reply.cachedTokens;
    reply.outputTokens = sumAt(usage, ['candidatesTokenCount', 'thoughtsTokenCount']) ?? reply.outputTokens;
    const [candidate] = listAt(event, 'candidates');
    if (stringAt(candidate, 'finishReason')) reply.complete = true;
    for (const query of listAt(candidate, 'groundingMetadata', 'webSearchQueries'))
      reply.hostedCalls.push({ name: 'google_search', input: { query } });
    for (const part of listAt(candidate, 'content', 'parts')) {
      const name = stringAt(part, 'functionCall', 'name');
      if (name) reply.calls.push({ name, input: inputOf(valueAt(part, 'functionCall', 'args')) });
      else if (!valueAt(part, 'thought')) reply.text += stringAt(part, 'text') ?? '';
    }
  }
}

function inputOf(given: unknown): ToolCall['input'] {
  const value = typeof given === 'string' ? jsonOf(given) : given;
  return isRecord(value) ? value : typeof given === 'string' ? given : {};
}

function sumAt(value: unknown, keys: readonly string[]): number | null {
  const numbers = keys.flatMap((key) => numberAt(value, key) ?? []);
  return numbers.length === 0 ? null : numbers.reduce((sum, next) => sum + next);
}
