import { type BriefedError, misuse } from '../errors.js';
import { isRecord } from '../text/structured.js';
import { nearestWord } from '../text/suggest.js';
import { listOf } from '../text/words.js';

/** Returns what is wrong with a value, as the rest of a sentence that starts with the option's name. */
export type Check = (value: unknown) => string | null;
export type Checks = Readonly<Record<string, Check>>;

export function expecting(wanted: string, accepts: (value: unknown) => boolean): Check {
  return (value) => (accepts(value) ? null : `must be ${wanted}, not ${describe(value)}`);
}

export const isText = expecting('a string', (value) => typeof value === 'string');
export const isPath = expecting('a path', (value) => typeof value === 'string' && /^[^\0]+$/.test(value));

export function isCount(least: 0 | 1): Check {
  const accepts = (value: unknown) => value === Infinity || (Number.isInteger(value) && (value as number) >= least);
  const check = expecting(least === 0 ? 'an integer of 0 or more' : 'a positive integer', accepts);
  return (value) =>
    typeof value === 'string' && accepts(Number(value)) ? `${check(value)}; write ${Number(value)}` : check(value);
}

export function isOneOf(...choices: string[]): Check {
  const wanted = listOf(choices.map(describe), Infinity, 'or');
  return (value) => {
    if (choices.includes(value as string)) return null;
    const meant = typeof value === 'string' ? nearestWord(value, choices) : null;
    return `must be ${wanted}, not ${describe(value)}${meant ? `; did you mean "${meant}"?` : ''}`;
  };
}

export function isListOf(wanted: string, item: Check): Check {
  return (value) => {
    if (!Array.isArray(value))
      return `must be a list of ${wanted}${item(value) ? `, not ${describe(value)}` : `; write [${describe(value)}]`}`;
    const wrong = value.findIndex((entry) => item(entry) !== null);
    return wrong < 0 ? null : `must be a list of ${wanted}, but item ${wrong} is ${describe(value[wrong])}`;
  };
}

export const isInstructions = expecting(
  'the awaited result of discoverInstructions or readInstructions',
  (value) =>
    isRecord(value) &&
    Array.isArray(value.files) &&
    value.files.every((file) => typeof file?.path === 'string' && typeof file.content === 'string'),
);

export const LOAD_CHECKS: Checks = {
  maxFiles: isCount(1),
  maxBytes: isCount(1),
  maxTotalBytes: isCount(1),
  maxDepth: isCount(0),
  oversize: isOneOf('truncate', 'skip'),
  guard: expecting('a function, or false for none', (value) => value === false || typeof value === 'function'),
  followPrivate: expecting('true or false', (value) => typeof value === 'boolean'),
  onEvent: expecting('a function', (value) => typeof value === 'function'),
};

/** Throws for an unknown option, a wrong value or a missing one. An option set to `undefined` counts as left out. */
export function checkOptions(caller: string, options: unknown, checks: Checks, required: readonly string[] = []): void {
  if (!isRecord(options)) throw badOption(caller, `it takes an object of options, not ${describe(options)}`);
  const known = Object.keys(checks);
  for (const [name, value] of Object.entries(options)) {
    if (!known.includes(name)) {
      const meant = nearestWord(name.replace(/[_-]/g, ''), known);
      const hint = meant ? `did you mean "${meant}"?` : `the options are ${listOf(known)}`;
      throw badOption(caller, `unknown option ${describe(name)}; ${hint}`);
    }
    const fault = value === undefined ? null : checks[name]?.(value);
    if (fault) throw badOption(caller, `${name} ${fault}`);
  }
  const absent = required.find((name) => options[name] === undefined);
  if (absent) throw badOption(caller, `the option "${absent}" is required`);
}

export function badOption(caller: string, message: string): BriefedError {
  return misuse(`${caller}: ${message}`);
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value);
  if (typeof value === 'function') return 'a function';
  if (value instanceof Promise) return 'a promise';
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object';
  return String(value);
}
