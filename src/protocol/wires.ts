import { anthropicMessages } from './anthropic-messages.js';
import type { EncodedReply, Wire } from './exchange.js';
import { gemini } from './gemini.js';
import { jsonReply } from './json.js';
import { openaiChat } from './openai-chat.js';
import { openaiResponses } from './openai-responses.js';

export const WIRES: readonly Wire[] = [openaiResponses, openaiChat, anthropicMessages, gemini];

/** The answer to a request that asks for no generation, such as a count of tokens. Null for an unknown path. */
export function answerAuxiliary(path: string): EncodedReply | null {
  if (path.endsWith('/count_tokens')) return jsonReply({ input_tokens: 1 });
  if (path.endsWith(':countTokens')) return jsonReply({ totalTokens: 1 });
  return path.endsWith('/models') ? jsonReply({ object: 'list', data: [], models: [] }) : null;
}
