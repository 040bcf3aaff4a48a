import type { ModelRequest, Reply, RequestPart, ToolResult, Wire } from './exchange.js';
import { eventStream, fieldsOf, jsonReply, recordsOf, stringOr, textsOf } from './json.js';
import { openaiRole } from './openai-chat.js';

export const openaiResponses: Wire = {
  protocol: 'openai-responses',
  serves: (path) => path.endsWith('/responses'),

  parse(body): ModelRequest {
    const { model, stream, tools, instructions, input } = fieldsOf(body);
    const items = typeof input === 'string' ? [{ content: input }] : recordsOf(input);
    const parts: RequestPart[] = textsOf(instructions).map((text) => ({ role: 'system', text }));
    const results: ToolResult[] = [];
    for (const { type, role, content, output } of items.map(fieldsOf)) {
      const isResult = stringOr(type, '').endsWith('_call_output');
      if (isResult) results.push({ text: textsOf(output).join('\n'), failed: false });
      // One agent's message to another goes in this field, as plain text where the provider encrypts nothing.
      for (const { encrypted_content: text } of recordsOf(content))
        if (typeof text === 'string') parts.push({ role: 'user', text });
      parts.push(
        ...textsOf(isResult ? output : content).map(
          (text): RequestPart => ({ role: isResult ? 'tool' : openaiRole(role), text }),
        ),
      );
    }
    // Some language models are offered their tools in an input item.
    const names = [...toolNames(tools), ...items.flatMap((item) => toolNames(fieldsOf(item).tools))];
    return {
      protocol: 'openai-responses',
      model: stringOr(model, null),
      stream: stream === true,
      tools: names,
      parts,
      results,
      body,
    };
  },

  encode(reply, request, serial) {
    const { inputTokens = 1 } = reply;
    const item = outputItem(reply, serial);
    const head = { id: `resp_${serial}`, object: 'response', created_at: 1, model: request.model };
    const response = {
      ...head,
      status: 'completed',
      output: [item],
      usage: { input_tokens: inputTokens, output_tokens: 1, total_tokens: inputTokens + 1 },
    };
    if (!request.stream) return jsonReply(response);
    return eventStream(
      [
        { type: 'response.created', response: { ...head, status: 'in_progress', output: [] } },
        ...openingEvents(item, reply),
        { type: 'response.output_item.done', output_index: 0, item },
        { type: 'response.completed', response },
      ].map((event, sequence_number) => ({ ...event, sequence_number })),
      true,
    );
  },
};

/** Most clients take an item only after it was announced, and text only from its pieces. */
function openingEvents(item: Record<string, unknown>, reply: Reply): { type: string; [key: string]: unknown }[] {
  const added = { type: 'response.output_item.added', output_index: 0 };
  if (!('text' in reply)) return [{ ...added, item }];
  const place = { item_id: item.id, output_index: 0, content_index: 0 };
  return [
    { ...added, item: { ...item, content: [] } },
    { type: 'response.content_part.added', ...place, part: { type: 'output_text', text: '', annotations: [] } },
    { type: 'response.output_text.delta', ...place, delta: reply.text },
  ];
}

/** A tool in a namespace is named `namespace.tool`. */
function toolNames(tools: unknown): string[] {
  return recordsOf(tools).flatMap((tool) => {
    const name = stringOr(tool.name, stringOr(tool.type, ''));
    if (!Array.isArray(tool.tools)) return name;
    return toolNames(tool.tools).map((inner) => (name === 'functions' ? inner : `${name}.${inner}`));
  });
}

function outputItem(reply: Reply, serial: number): Record<string, unknown> {
  if ('text' in reply) {
    return {
      type: 'message',
      id: `msg_${serial}`,
      role: 'assistant',
      content: [{ type: 'output_text', text: reply.text, annotations: [] }],
    };
  }
  const { input } = reply.call;
  const [name, namespace] = reply.call.name.split('.').reverse();
  const call = { call_id: `call_${serial}`, name, namespace, status: 'completed' };
  return typeof input === 'string'
    ? { ...call, type: 'custom_tool_call', id: `ctc_${serial}`, input }
    : { ...call, type: 'function_call', id: `fc_${serial}`, arguments: JSON.stringify(input) };
}
