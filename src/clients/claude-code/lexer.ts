// The client bundles marked 15 and runs it without GitHub's extensions. Later versions of marked read some lists and
// emphasis differently. Release 2.1.358 has one that keeps link definitions, and was otherwise seen to act as 15.
import type { Token } from 'marked-15';
import type { Range } from '../../text/ranges.js';
import { marked, marked15 } from '../../text/vendor.js';

/** How deep lists and quotations may nest. Past it, `lex` throws a RangeError. */
const MAX_DEPTH = 100;
/** marked 15 takes quadratic time on the spans of one block, so a longer block goes to the current marked. */
const MAX_SLOW_BLOCK = 8192;

export interface Lexed {
  tokens: Token[];
  /** The top-level blocks of HTML. */
  html: Range[];
  /** The top-level link definitions, for which marked makes no token. */
  definitions: Range[];
}

/** `text` has LF line ends. Only blocks that hold `inlineWith` are split into spans. */
export function lex(text: string, inlineWith: string | null): Lexed {
  const { Lexer, Tokenizer } = marked15();
  const tokenizer = new Tokenizer();
  const lexer = new Lexer({ gfm: false, tokenizer });
  const lexed: Lexed = { tokens: lexer.tokens, html: [], definitions: [] };
  let depth = 0;

  const { blockTokens } = lexer;
  lexer.blockTokens = ((...args: Parameters<typeof blockTokens>) => {
    if (++depth > MAX_DEPTH) throw new RangeError('Markdown nests too deeply');
    const tokens = blockTokens.apply(lexer, args);
    depth--;
    return tokens;
  }) as typeof blockTokens;

  // Tokens carry no positions, but a tokenizer is given all that is left of the text.
  const locate = <Found extends { raw: string }>(rest: string, found: Found | undefined, into: Range[] | null) => {
    const start = text.length - rest.length;
    if (found && depth === 1) into?.push([start, start + found.raw.length]);
    return found;
  };
  const { html, def } = tokenizer;
  tokenizer.html = (rest) => locate(rest, html.call(tokenizer, rest), lexed.html);
  tokenizer.def = (rest) => {
    const joinsParagraph = /^(?:paragraph|text)$/.test(lexer.tokens.at(-1)?.type ?? '');
    return locate(rest, def.call(tokenizer, rest), joinsParagraph ? null : lexed.definitions);
  };
  // The search for an underline starts afresh at each line of a block, which is quadratic.
  if (!/^[ \t>]*(?:=+|-+) *$/m.test(text)) tokenizer.lheading = () => undefined;

  lexer.blockTokens(text, lexer.tokens);
  const queue = (lexer as unknown as { inlineQueue: { src: string; tokens: Token[] }[] }).inlineQueue;
  for (const { src, tokens } of queue) {
    if (inlineWith === null || !src.includes(inlineWith)) continue;
    if (src.length <= MAX_SLOW_BLOCK) lexer.inlineTokens(src, tokens);
    else for (const token of marked().Lexer.lexInline(src, { gfm: false })) tokens.push(token as Token);
  }
  return lexed;
}
