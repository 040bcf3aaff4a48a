// What the words of a command become, as far as that can be told without running anything.
import type { ParameterOperation, Word, WordPart } from 'unbash';
import { BriefedError } from '../errors.js';
import { expandBraces, isTameGlob } from '../text/globs.js';
import { picomatch } from '../text/vendor.js';
import { child, resolve, toViewPath } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import { UNKNOWN } from './intent.js';

/** How many values one word may take, and how many directories a command may run in. */
export const MAX_EXPANSIONS = 5000;

export interface Surroundings {
  view: FileView;
  home: string;
  /** Every directory that the command may be in by now. A `cd` may fail or lie in a branch, so it mostly adds one. */
  cwds: string[];
  /** Every value that each variable may have. */
  variables: Map<string, string[]>;
  /** Every directory that the command has left, to which `cd -` may lead back. */
  visited: Set<string>;
  /** What each `$(...)` prints. */
  outputs: Map<object, Output>;
}

/** The texts that a command may print. They are worked out only when something takes them as arguments. */
export type Output = () => string[];
export const UNTOLD: Output = () => [UNKNOWN];

export function surroundingsAt(view: FileView, home: string, cwd: string): Surroundings {
  return { view, home, cwds: [cwd], variables: new Map(), visited: new Set(), outputs: new Map() };
}

export function assign(name: string, values: readonly string[], { variables }: Surroundings): void {
  const all = [...new Set([...(variables.get(name) ?? []), ...values])];
  if (all.length > MAX_EXPANSIONS) throw tooComplex('expansions');
  variables.set(name, all);
}

export function tooComplex(what: string): BriefedError {
  return new BriefedError('too-complex', `the call has too many ${what} to check; split it up`);
}

/** The absolute paths that a written one may stand for. */
export function locate(written: string, { view, cwds }: Surroundings): string[] {
  if (written.startsWith(UNKNOWN)) return [`/${written}`];
  const path = process.platform === 'win32' && /^[a-z]:[\\/]/i.test(written) ? toViewPath(written) : written;
  const from = (cwd: string) => {
    // After a link to a folder, `..` leads up from the link's target.
    const followed = path.includes('..') ? [view.realPath(path.startsWith('/') ? path : child(cwd, path))] : [];
    return [resolve(cwd, path), ...followed];
  };
  return [...new Set(cwds.flatMap(from))];
}

/** The arguments that a word may become. */
export function expandWord(word: Word, around: Surroundings): string[] {
  const parts = word.parts ?? [];
  let values = parts.length === 0 ? [word.value] : combine(parts, around);
  if (word.text.startsWith('~')) values = values.map((value) => value.replace(/^~(?=\/|$)/, around.home));
  if (parts.some(({ type }) => /^(?:Simple|Parameter|Command)Expansion$/.test(type))) {
    values = values.flatMap((value) => value.split(/\s+/).filter(Boolean));
  }
  if (!parts.some(({ type }) => type === 'Glob' || type === 'BraceExpansion' || type === 'SimpleExpansion'))
    return values;
  return values.flatMap((value) => {
    const matches = expandGlob(value, around);
    return matches.length > 0 ? matches : [value];
  });
}

/** The existing files that a pattern names, spelled as the pattern is. */
export function expandGlob(pattern: string, around: Surroundings): string[] {
  if (!/[*?[]/.test(pattern) || pattern.includes(UNKNOWN)) return [];
  if (!isTameGlob(pattern)) throw tooComplex('wildcards');
  let found = [''];
  for (const segment of pattern.split('/')) {
    const matches = /[*?[]/.test(segment) ? picomatch()(segment, { nonegate: true }) : null;
    const namesIn = (prefix: string) =>
      locate(prefix || '.', around).flatMap((dir) => around.view.list(dir).map(({ name }) => name));
    found = found.flatMap((prefix) =>
      (matches ? namesIn(prefix).filter((name) => matches(name)) : [segment]).map((name) => `${prefix}${name}/`),
    );
    if (found.length > MAX_EXPANSIONS) throw tooComplex('files');
  }
  return [...new Set(found.map((path) => path.slice(0, -1)))];
}

function combine(parts: readonly WordPart[], around: Surroundings): string[] {
  return parts.reduce(
    (heads, part) => {
      const tails = valuesOf(part, around);
      if (heads.length * tails.length > MAX_EXPANSIONS) throw tooComplex('expansions');
      return heads.flatMap((head) => tails.map((tail) => head + tail));
    },
    [''],
  );
}

function valuesOf(part: WordPart, around: Surroundings): string[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
    case 'Glob':
      return [part.value];
    case 'DoubleQuoted':
    case 'LocaleString':
      return combine(part.parts, around);
    case 'BraceExpansion':
      if (/^\{\d+\.\.\d+\}$/.test(part.text)) return part.text.slice(1, -1).split('..');
      return /[$`'"\\]|\w\.\.\w/.test(part.text) ? [UNKNOWN] : (expandBraces(part.text) ?? [UNKNOWN]);
    case 'SimpleExpansion':
      return variable(part.text.slice(1), around);
    case 'ParameterExpansion':
      return part.prefix || part.index ? [UNKNOWN] : operate(variable(part.parameter, around), part.operation, around);
    case 'ArithmeticExpansion':
      return ['0'];
    case 'ProcessSubstitution':
      return ['/dev/fd/63'];
    case 'CommandExpansion': {
      const printed = (around.outputs.get(part) ?? UNTOLD)();
      return printed.length > 0 ? printed.map((text) => text.trimEnd()) : [''];
    }
    default:
      return [UNKNOWN];
  }
}

/** Follows `${name:-default}` and the removal of a plain ending, as in `${name%.js}`. */
function operate(values: string[], operation: ParameterOperation | undefined, around: Surroundings): string[] {
  if (!operation) return values;
  if (operation.type === 'Default') return [...values, ...expandWord(operation.operand, around)];
  if (operation.type !== 'Remove' || !/^%%?$/.test(operation.operator) || !/^[\w.-]+$/.test(operation.operand.text))
    return [UNKNOWN];
  const ending = operation.operand.text;
  return values.map((value) => (value.endsWith(ending) ? value.slice(0, -ending.length) : value));
}

function variable(name: string, { variables, home, cwds }: Surroundings): string[] {
  if (/^(?:[$?!#]|RANDOM)$/.test(name)) return ['0'];
  return variables.get(name) ?? (name === 'HOME' ? [home] : name === 'PWD' ? cwds : [UNKNOWN]);
}
