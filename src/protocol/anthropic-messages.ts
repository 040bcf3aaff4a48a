import type { ModelRequest, RequestPart, ToolResult, Wire } from './exchange.js';
import { eventStream, fieldsOf, jsonReply, recordsOf, stringOr, textsOf } from './json.js';

export const anthropicMessages: Wire = {
  protocol: 'anthropic-messages',
  serves: (path) => path.endsWith('/messages'),

  parse(body): ModelRequest {
    const { model, stream, tools, system, messages } = fieldsOf(body);
    const parts: RequestPart[] = textsOf(system).map((text) => ({ role: 'system', text }));
    const results: ToolResult[] = [];
    for (const message of recordsOf(messages)) {
      const role = message.role === 'assistant' || message.role === 'system' ? message.role : 'user';
      for (const block of typeof message.content === 'string'
        ? [{ text: message.content }]
        : recordsOf(message.content)) {
        const { type, content, is_error, text } = fieldsOf(block);
        if (typeof text === 'string') parts.push({ role, text });
        if (type !== 'tool_result') continue;
        results.push({ text: textsOf(content).join('\n'), failed: is_error === true });
        parts.push(...textsOf(content).map((one): RequestPart => ({ role: 'tool', text: one })));
      }
    }
    const names = recordsOf(tools).flatMap(({ name }) => stringOr(name, []));
    return {
      protocol: 'anthropic-messages',
      model: stringOr(model, null),
      stream: stream === true,
      tools: names,
      parts,
      results,
      body,
    };
  },

  encode(reply, request, serial) {
    const usage = { input_tokens: reply.inputTokens ?? 1, output_tokens: 1 };
    const message = { id: `msg_${serial}`, type: 'message', role: 'assistant', model: request.model, usage };
    const stop_reason = 'call' in reply ? 'tool_use' : 'end_turn';
    const block =
      'call' in reply
        ? { type: 'tool_use', id: `toolu_${serial}`, name: reply.call.name, input: reply.call.input }
        : { type: 'text', text: reply.text };
    if (!request.stream) return jsonReply({ ...message, content: [block], stop_reason });
    const [empty, delta] =
      'call' in reply
        ? [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(reply.call.input) }]
        : [{ text: '' }, { type: 'text_delta', text: reply.text }];
    return eventStream(
      [
        { type: 'message_start', message: { ...message, content: [] } },
        { type: 'content_block_start', index: 0, content_block: { ...block, ...empty } },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason }, usage },
        { type: 'message_stop' },
      ],
      true,
    );
  },
};
