import type { ModelRequest, RequestPart, Wire } from './exchange.js';
import { eventStream, fieldsOf, jsonReply, recordsOf, stringOr, textsOf } from './json.js';

/** Both OpenAI formats call the system role `developer` too. */
export function openaiRole(role: unknown): RequestPart['role'] {
  if (role === 'system' || role === 'developer') return 'system';
  return role === 'assistant' || role === 'tool' ? role : 'user';
}

export const openaiChat: Wire = {
  protocol: 'openai-chat',
  serves: (path) => path.endsWith('/chat/completions'),

  parse(body): ModelRequest {
    const fields = fieldsOf(body);
    const messages = recordsOf(fields.messages);
    return {
      protocol: 'openai-chat',
      model: stringOr(fields.model, null),
      stream: fields.stream === true,
      tools: recordsOf(fields.tools).flatMap((tool) => stringOr(fieldsOf(tool.function ?? tool.custom).name, [])),
      parts: messages.flatMap(({ role, content }) =>
        textsOf(content).map((text) => ({ role: openaiRole(role), text })),
      ),
      results: messages
        .filter(({ role }) => role === 'tool')
        .map(({ content }) => ({ text: textsOf(content).join('\n'), failed: false })),
      body,
    };
  },

  encode(reply, request, serial) {
    const head = { id: `chatcmpl-${serial}`, created: 1, model: request.model };
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const finish_reason = 'call' in reply ? 'tool_calls' : 'stop';
    const said =
      'call' in reply
        ? {
            tool_calls: [
              {
                index: 0,
                id: `call_${serial}`,
                type: 'function',
                function: { name: reply.call.name, arguments: JSON.stringify(reply.call.input) },
              },
            ],
          }
        : { content: reply.text };
    const message = { role: 'assistant', ...said };
    if (!request.stream)
      return jsonReply({ ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage });
    const chunk = { ...head, object: 'chat.completion.chunk' };
    return eventStream([
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
      '[DONE]',
    ]);
  },
};
