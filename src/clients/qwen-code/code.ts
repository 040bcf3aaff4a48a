import type { Token } from 'marked';
import { mergeRanges, type Range } from '../../text/ranges.js';
import { marked } from '../../text/vendor.js';
import { findBacktickSpans } from '../gemini-family/references.js';

/** Past this length the lexer takes too long, and code is found by its backticks. */
const MAX_LEXED_LENGTH = 1024 * 1024;

/**
 * Code as Qwen Code finds it, faults included. It lexes Markdown but never looks inside a list or a table, so a code
 * span there hides nothing. Its offsets add up the tokens, which lack every CR and link definition: after those, the
 * ranges start too early.
 */
export function findLexedCode(text: string): Range[] {
  if (!/`|~~~|\t| {4}/.test(text)) return [];
  if (text.length > MAX_LEXED_LENGTH) return findBacktickSpans(text);
  const ranges: Range[] = [];
  const collect = (token: Token, start: number): void => {
    if (token.type === 'code' || token.type === 'codespan') ranges.push([start, start + token.raw.length]);
    let from = 0;
    for (const inner of withoutDefinitions('tokens' in token ? token.tokens : [])) {
      const at = token.raw.indexOf(inner.raw, from);
      if (at < 0) return;
      collect(inner, start + at);
      from = at + inner.raw.length;
    }
  };
  try {
    withoutDefinitions(marked().lexer(text)).reduce((start, token) => {
      collect(token, start);
      return start + token.raw.length;
    }, 0);
  } catch {
    // Nesting that overflows the lexer's stack.
    return findBacktickSpans(text);
  }
  return mergeRanges(ranges);
}

function withoutDefinitions(tokens: readonly Token[] = []): Token[] {
  return tokens.filter(({ type }) => type !== 'def');
}
