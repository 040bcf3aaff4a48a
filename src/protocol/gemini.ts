import type { ModelRequest, RequestPart, ToolResult, Wire } from './exchange.js';
import { eventStream, fieldsOf, jsonReply, recordsOf, stringOr, textsOf } from './json.js';

export const gemini: Wire = {
  protocol: 'gemini',
  serves: (path) => /:(?:streamG|g)enerateContent$/.test(path),

  parse(body, path): ModelRequest {
    const { tools, systemInstruction, contents } = fieldsOf(body);
    const parts: RequestPart[] = textsOf(fieldsOf(systemInstruction).parts).map((text) => ({ role: 'system', text }));
    const results: ToolResult[] = [];
    for (const content of recordsOf(contents)) {
      for (const { text, functionResponse } of recordsOf(content.parts)) {
        if (typeof text === 'string') parts.push({ role: content.role === 'model' ? 'assistant' : 'user', text });
        if (!functionResponse) continue;
        const response = fieldsOf(fieldsOf(functionResponse).response);
        const result = { text: stringsIn(response).join('\n'), failed: 'error' in response };
        results.push(result);
        parts.push({ role: 'tool', text: result.text });
      }
    }
    return {
      protocol: 'gemini',
      model: /models\/([^:/]+):/.exec(path)?.[1] ?? null,
      stream: path.includes(':stream'),
      tools: recordsOf(tools).flatMap((tool) =>
        recordsOf(tool.functionDeclarations).flatMap(({ name }) => stringOr(name, [])),
      ),
      parts,
      results,
      body,
    };
  },

  encode(reply, request) {
    const part =
      'call' in reply ? { functionCall: { name: reply.call.name, args: reply.call.input } } : { text: reply.text };
    const response = {
      candidates: [{ index: 0, finishReason: 'STOP', content: { role: 'model', parts: [part] } }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    };
    return request.stream ? eventStream([response]) : jsonReply(response);
  },
};

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
