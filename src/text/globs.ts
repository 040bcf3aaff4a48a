import { perText } from '../memo.js';

// What the clients' glob dialects have in common. The dialects themselves belong to the loaders.

/** A pattern may be this long, expand to this many, and hold this many runs of `*`. */
export const GLOB_LIMITS = { length: 1024, expansions: 1000, wildcards: 12 } as const;

/** Splits on the commas outside braces, and trims each part. */
export function splitGlobList(list: string): string[] {
  return splitOutsideBraces(list)
    .map((part) => part.trim())
    .filter(Boolean);
}

/** Expands `{a,b}` groups. Null when the result would pass the limit. */
export function expandBraces(pattern: string): string[] | null {
  if (pattern.length > GLOB_LIMITS.length) return null;
  const done: string[] = [];
  const pending = [pattern];
  for (let current = pending.pop(); current !== undefined; current = pending.pop()) {
    const group = firstGroup(current);
    if (!group) done.push(current);
    else pending.push(...group.options.reverse().map((option) => group.before + option + group.after));
    if (done.length + pending.length > GLOB_LIMITS.expansions) return null;
  }
  return done;
}

/** Short, with few stars and no group. */
const PLAIN_GLOB = /^[^*{(]{0,120}(?:\*{1,2}(?!\*)[^*{(]{0,120}){0,6}$/;

/** False for a pattern that could take a matcher very long. Such a pattern is never compiled. */
export const isTameGlob: (pattern: string) => boolean = perText((pattern) => {
  if (PLAIN_GLOB.test(pattern)) return true;
  if (/\{-?\d+\.\.-?\d{4,}|\{-?\d{4,}\.\./.test(pattern) || /[*+]\([^)]*[*+]/.test(pattern)) return false;
  return (
    expandBraces(pattern)?.every((one) => {
      const perSegment = one.split('/').map((segment) => segment.match(/\*+/g)?.length ?? 0);
      const total = perSegment.reduce((sum, count) => sum + count, 0);
      return total <= GLOB_LIMITS.wildcards && perSegment.every((count) => count <= GLOB_LIMITS.wildcards / 2);
    }) ?? false
  );
});

/** The source of a regular expression that matches just this text. */
export function escapeRegExp(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

/** The longest run of characters that every path which a pattern matches must hold. */
export function longestLiteral(pattern: string): string {
  return pattern
    .split(/\{.*\}\+?|\[.*\]\+?|[!+@]?\(.*\)\+?|\\.?|\/?\*\*+\/?$|\*\*+\/|[*?[\]()|"]/)
    .reduce((longest, run) => (run.length > longest.length ? run : longest), '');
}

function firstGroup(pattern: string): { before: string; options: string[]; after: string } | null {
  for (let start = pattern.indexOf('{'); start >= 0; start = pattern.indexOf('{', start + 1)) {
    let depth = 0;
    for (let end = start; end < pattern.length; end++) {
      if (pattern[end] === '{') depth++;
      if (pattern[end] !== '}' || --depth > 0) continue;
      const options = splitOutsideBraces(pattern.slice(start + 1, end));
      if (options.length > 1) return { before: pattern.slice(0, start), options, after: pattern.slice(end + 1) };
      break;
    }
  }
  return null;
}

function splitOutsideBraces(text: string): string[] {
  if (!text.includes('{')) return text.split(',');
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '{') depth++;
    else if (text[at] === '}') depth = Math.max(0, depth - 1);
    else if (text[at] === ',' && depth === 0) {
      parts.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, text.slice(start)];
}
