// The `paths` key of a rule: how its frontmatter is read, and how its patterns match.
import { perObject } from '../../memo.js';
import { MAX_FRONTMATTER, parseFrontmatter } from '../../text/frontmatter.js';
import { GLOB_LIMITS, isTameGlob } from '../../text/globs.js';
import { isRecord, MAX_YAML_ALIASES, valueAt } from '../../text/structured.js';
import { ignore705, yaml } from '../../text/vendor.js';

export interface RuleScope {
  /** The patterns as they are written, with lists split and braces expanded. Null for a file that always applies. */
  patterns: readonly string[] | null;
  /** A key by which the author meant to limit the file, to no effect. */
  ignoredKey?: string;
}

const OTHER_CLIENTS_KEYS = ['globs', 'applyTo', 'path', 'Paths'];

export function readScope(frontmatter: string, mendsCrlf: boolean): RuleScope {
  const fields = parseLeniently(frontmatter, mendsCrlf);
  if (fields === null)
    return /^\s*paths\s*:/m.test(frontmatter) ? { patterns: null, ignoredKey: 'paths' } : { patterns: null };
  const patterns = patternsOf(fields);
  if (patterns) return { patterns };
  const ignoredKey =
    listPatterns(fields).length === 0 ? OTHER_CLIENTS_KEYS.find((key) => valueAt(fields, key)) : undefined;
  return ignoredKey === undefined ? { patterns: null } : { patterns: null, ignoredKey };
}

/** Null where `paths` limits nothing. */
export function patternsOf(fields: unknown): string[] | null {
  const patterns = listPatterns(fields);
  return patterns.some((pattern) => asIgnoreLine(pattern) !== '**') ? patterns : null;
}

function listPatterns(fields: unknown): string[] {
  const budget = { left: GLOB_LIMITS.expansions };
  return [valueAt(fields, 'paths')]
    .flat(Number.POSITIVE_INFINITY)
    .flatMap((value) => (typeof value === 'string' ? splitList(value) : []))
    .flatMap((pattern) => expandGroups(pattern, budget))
    .filter((pattern) => asIgnoreLine(pattern) !== '');
}

const compileScope = perObject((patterns: readonly string[]) => {
  const list = ignore705()().add(patterns.map(asIgnoreLine).filter(compiles));
  return (path: string) => list.ignores(path);
});

/**
 * The patterns are lines of a .gitignore file: case is ignored, a pattern without a slash matches at any depth, a
 * directory stands for all it holds, `./src` matches nothing, and `[!a]` is no negation. `path` is relative to the rule's project.
 */
export function matchesScope(patterns: readonly string[], path: string): boolean {
  return path !== '.' && !path.startsWith('..') && compileScope(patterns)(path);
}

/** False when no path at all can match. */
export function canMatch(patterns: readonly string[]): boolean {
  return patterns.some((pattern) => !/^(?:[!#]|\.\.?\/)/.test(pattern));
}

/** False when every pattern names folders that lie beside `dir`, which is relative to the rule's project. */
export function canMatchBelow(patterns: readonly string[], dir: string): boolean {
  const below = dir === '.' ? '' : `${dir.toLowerCase()}/`;
  return patterns.some((pattern) => {
    const named = /^\/?((?:[^*?[\\!/]+\/(?!$))*)/.exec(asIgnoreLine(pattern))?.[1]?.toLowerCase() ?? '';
    return named.startsWith(below) || below.startsWith(named);
  });
}

/** False when briefed will not run one of the patterns, because it could take very long. */
export const isTameScope: (patterns: readonly string[]) => boolean = perObject((patterns) =>
  patterns.every((pattern) => isTameGlob(pattern.replace(/[{}()]/g, '_'))),
);

/** The client drops a final `/**`. So `src/**` becomes `src`, which also matches `lib/src/a.ts`. */
function asIgnoreLine(pattern: string): string {
  return pattern.endsWith('/**') ? pattern.slice(0, -3) : pattern;
}

function compiles(line: string): boolean {
  try {
    ignore705()().add([line]).ignores('a');
    return true;
  } catch {
    return false;
  }
}

/** YAML that does not parse gets a second try, with awkward top-level values quoted and tabs made into spaces. */
export function parseLeniently(source: string, mendsCrlf: boolean): Record<string, unknown> | null {
  const lines = source.split(mendsCrlf ? /\r?\n/ : '\n');
  const parsed = parseYaml(source) ?? parseYaml(lines.map(repairLine).join('\n'));
  return parsed && (isRecord(parsed.value) ? parsed.value : {});
}

/** The client's parser lets a key repeat, and keeps its last value. */
function parseYaml(written: string): { value: unknown } | null {
  // The client's parser ends a tag at the first character outside ASCII, and takes the rest for the value.
  const source = written.replace(/^([ \t]*(?:-|[\w-]+:)[ \t]+)!\w[\w/*.-]*(?=[^\0-\x7F])/gm, '$1');
  // To YAML, `!src/**` is a tag with no value. This parser refuses a tag that starts otherwise, as `!**/*.ts` does.
  if (/^[ \t]*(?:-|[\w-]+:)[ \t]+![^\w\s!<-]/m.test(source)) return null;
  const parsed = parseFrontmatter(source);
  if (parsed.ok) return parsed;
  if (source.length > MAX_FRONTMATTER) return null;
  try {
    return { value: yaml().parse(source, { uniqueKeys: false, maxAliasCount: MAX_YAML_ALIASES, logLevel: 'error' }) };
  } catch {
    return null;
  }
}

/** A line that still ends in a carriage return is never quoted. */
function repairLine(line: string): string {
  const [, key, value] = /^([a-zA-Z_-]+):\s+(\S.*)$/.exec(line) ?? [];
  if (value === undefined) return line.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length));
  const isQuoted = /^["']/.test(value) && value.endsWith(value.charAt(0));
  const isList = value.startsWith('[') && value.endsWith(']') && parseFrontmatter(value).ok;
  const isAwkward = /[!#%&*>@[\]`{|}]/.test(value) || value.includes(': ');
  return isAwkward && !isQuoted && !isList ? `${key}: ${JSON.stringify(value)}` : line;
}

/** Unlike `splitGlobList`, a stray `}` keeps every later comma from splitting. */
function splitList(list: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of list) {
    depth += Number(character === '{') - Number(character === '}');
    if (character === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** Groups do not nest: each runs from the first `{` to the next `}`. Past the budget a pattern stays as it is. */
function expandGroups(pattern: string, budget: { left: number }): string[] {
  if (!pattern.includes('{') || pattern.length > GLOB_LIMITS.length) return [pattern];
  let patterns = [pattern];
  for (let grew = true; grew; ) {
    grew = false;
    patterns = patterns.flatMap((one) => {
      const open = one.indexOf('{');
      const close = one.indexOf('}', open);
      if (open < 0 || close <= open + 1) return [one];
      grew = true;
      const options = one.slice(open + 1, close).split(',');
      return options.map((option) => one.slice(0, open) + option.trim() + one.slice(close + 1));
    });
    if (patterns.length > budget.left) return [pattern];
  }
  budget.left -= patterns.length;
  return patterns;
}
