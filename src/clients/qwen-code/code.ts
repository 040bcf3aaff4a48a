import { findCode } from '../../text/markdown.js';
import { mergeRanges, type Range } from '../../text/ranges.js';
import { marked15 } from '../../text/vendor.js';
import { dirname, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { findBacktickSpans, type Reference, referenceFinder } from '../gemini-family/references.js';

type Token = ReturnType<ReturnType<typeof marked15>['lexer']>[number];

/** Past this length the lexer takes too long, and code is found by its backticks. */
const MAX_LEXED_LENGTH = 1024 * 1024;

const everywhere = referenceFinder(() => []);
const outsideLexedCode = referenceFinder(findLexedCode);
const outsidePlainCode = referenceFinder((text) => findCode(text).ranges);

/** A word that leads nowhere and stays in the project is sent as it is, in code or not. Only the others need the lexer. */
export function findReferences(view: FileView, bytes: Uint8Array, path: string): readonly Reference[] {
  const matters = ({ written }: Reference) =>
    /^\/|\.\.|:\/\//.test(written) || view.entryKind(resolve(dirname(path), written)) !== 'missing';
  return (everywhere(bytes).some(matters) ? outsideLexedCode : outsidePlainCode)(bytes);
}

/**
 * Code as Qwen Code finds it, faults included. It lexes Markdown but never looks inside a list or a table, so a code
 * span there hides nothing. Its offsets add up the tokens, which lack every CR and link definition: after those, the
 * ranges start too early.
 */
function findLexedCode(text: string): Range[] {
  if (!/`|~~~|\t| {4}/.test(text)) return [];
  if (text.length > MAX_LEXED_LENGTH) return findBacktickSpans(text);
  const ranges: Range[] = [];
  const collect = (token: Token, start: number): void => {
    if (token.type === 'code' || token.type === 'codespan') ranges.push([start, start + token.raw.length]);
    let from = 0;
    for (const inner of ('tokens' in token && token.tokens) || []) {
      const at = token.raw.indexOf(inner.raw, from);
      if (at < 0) return;
      collect(inner, start + at);
      from = at + inner.raw.length;
    }
  };
  try {
    marked15()
      .lexer(text)
      .reduce((start, token) => {
        collect(token, start);
        return start + token.raw.length;
      }, 0);
  } catch {
    // Nesting that overflows the lexer's stack.
    return findBacktickSpans(text);
  }
  return mergeRanges(ranges);
}
