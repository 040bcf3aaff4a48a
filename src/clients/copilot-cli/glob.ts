// The dialect of `applyTo`. It behaves as Rust's globset does with a literal separator: it works on bytes, dot files
// are ordinary, braces nest and may be empty, and there are no ranges, extended globs or named classes.
import { perText } from '../../memo.js';
import { isTameGlob } from '../../text/globs.js';
import { basename } from '../../tree/paths.js';

const ANY_PREFIX = '(?:/?|.*/)';
const ANY_SUFFIX = '/.*';
const ANY_MIDDLE = '(?:/|/.*/)';
const STAR = '[^/]*';

/**
 * Whether a pattern takes a path relative to the root. Null for a pattern that is too costly to try.
 * It is tried on the whole path and on the file name, so `*.ts` matches at any depth, and `!x` matches whenever
 * either of the two is not `x`. A malformed pattern matches nothing.
 */
export function matchesApplyTo(pattern: string, path: string): boolean | null {
  const negated = pattern.startsWith('!');
  const glob = (negated ? pattern.slice(1) : pattern).replace(/^\.\//, '');
  if (!isTameGlob(glob)) return null;
  const expression = expressionOf(glob);
  return expression !== null && [path, basename(path)].some((one) => expression.test(asBytes(one)) !== negated);
}

const expressionOf = perText((glob) => compile(asBytes(glob)));

function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function compile(glob: string): RegExp | null {
  const groups: { before: string[]; options: string[] }[] = [];
  let tokens: string[] = [];
  for (let at = 0; at < glob.length; at++) {
    const char = glob[at] as string;
    const group = groups.at(-1);
    if (char === '*' && glob[at + 1] === '*') {
      at += addDoubleStar(tokens, glob[at - 1], glob[at + 2], group !== undefined) - 1;
    } else if (char === '*' || char === '?') {
      tokens.push(char === '*' ? STAR : '[^/]');
    } else if (char === '[') {
      const [written, not, members] = /^\[([!^]|(?![!^]))(\][^\]]*|[^\]]+)\]/.exec(glob.slice(at)) ?? [];
      if (written === undefined || members === undefined) return null;
      tokens.push(`[${not ? '^' : ''}${members.replace(/[^-]/gs, literal)}]`);
      at += written.length - 1;
    } else if (char === '{') {
      groups.push({ before: tokens, options: [] });
      tokens = [];
    } else if (char === ',' && group) {
      group.options.push(tokens.join(''));
      tokens = [];
    } else if (char === '}') {
      if (!group) return null;
      groups.pop();
      tokens = [...group.before, `(?:${[...group.options, tokens.join('')].join('|')})`];
    } else {
      const plain = char === '\\' ? glob[++at] : char;
      if (plain === undefined) return null;
      tokens.push(literal(plain));
    }
  }
  if (groups.length > 0) return null;
  const source = tokens.join('');
  try {
    return new RegExp(`^${source === ANY_PREFIX ? '.*' : source}$`, 's');
  } catch {
    return null; // A range that runs backwards.
  }
}

/** `**` crosses directories only as a whole part of a path. Returns how many characters it takes up. */
function addDoubleStar(tokens: string[], before: string | undefined, after: string | undefined, inGroup: boolean) {
  const ends = after === undefined || (inGroup && tokens.length > 0 && (after === ',' || after === '}'));
  if ((!ends && after !== '/') || (tokens.length > 0 && before !== '/')) {
    tokens.push(STAR);
    return 2;
  }
  const last = tokens.pop() ?? ANY_PREFIX;
  tokens.push(last === ANY_PREFIX || last === ANY_SUFFIX ? last : ends ? ANY_SUFFIX : ANY_MIDDLE);
  return ends ? 2 : 3;
}

function literal(char: string): string {
  return `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`;
}
