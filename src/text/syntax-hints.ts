import { lineLocator } from './lines.js';

export interface SyntaxHint {
  line: number;
  /** The cause, and then after a semicolon the way out. */
  message: string;
}

const HINTS: readonly [RegExp, string][] = [
  [/\0/, 'it holds null bytes, as UTF-16 does; save it as UTF-8'],
  [/^<{7} /m, 'a merge conflict is left in the file; resolve it'],
  [/^(?=[^\n]*$)[^\r]*\r/, 'its lines end in a lone CR; save it with LF or CRLF'],
  [/^\s*```/, 'it is wrapped in a Markdown code fence; remove the lines of backticks'],
  [
    /^[ -]*[\u00A0\u2000-\u200B\u3000]|^[ -]*[\w.-]+:[\u00A0\u2000-\u200B\u3000]/m,
    'a no-break or other Unicode space stands here; use plain spaces',
  ],
];

/** What a merge, an editor or a paste does to a YAML or JSON file, and a parser would accept or misname. */
export function findSyntaxHint(text: string): SyntaxHint | null {
  for (const [pattern, message] of HINTS) {
    const index = text.search(pattern);
    if (index >= 0) return { line: lineLocator(text)(index), message };
  }
  return null;
}
