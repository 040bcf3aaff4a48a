// Frontmatter as its author meant it. Rule files often are not valid YAML, and each value's line is needed, so this
// reads by lines. What a client makes of the same text is for its loader to say.
import { splitFrontmatter } from '../text/frontmatter.js';
import { splitGlobList } from '../text/globs.js';
import { ruleFolderOf } from './names.js';

export interface Field {
  key: string;
  line: number;
  values: { text: string; line: number }[];
}

/** The key that scopes a rule in this folder. Null where rules have no scope. */
export function ownScopeKey(path: string): string | null {
  return ruleFolderOf(path)?.scopeKey ?? null;
}

/** True for any client's key, and for the spellings that people guess. */
export function isScopeKey(key: string): boolean {
  return /^(?:paths?|globs?|appl(?:y|ies)[-_]?to|file[-_]?(?:match)?[-_]?patterns?)$/i.test(key);
}

export function matchesEverything(pattern: string): boolean {
  return /^(?:\*\*(?:\/\*{1,2})?|\*)$/.test(pattern);
}

/** The top-level keys of a text's frontmatter, each with its value read as a list. */
export function readFields(text: string): Field[] {
  const fields: Field[] = [];
  const source = splitFrontmatter(text)?.source ?? '';
  const margin = /^[ \t]*/.exec(source)?.[0] ?? '';
  for (const [index, written] of source.split(/\r?\n/).entries()) {
    const line = index + 2;
    const row = written.slice(written.startsWith(margin) ? margin.length : 0);
    const [, key, rest] = /^["']?([\w-]+)["']?\s*[:：](.*)$/.exec(row) ?? [];
    if (key !== undefined) fields.push({ key, line, values: [] });
    const values = splitValues(rest ?? row.replace(/^\s*-\s/, ''));
    for (const value of values) fields.at(-1)?.values.push({ text: value, line });
  }
  return fields;
}

function splitValues(written: string): string[] {
  const value = written.replace(/(?:^|\s)#.*/, '').trim();
  if (/^(?:[|>][-+]?|null|~)$/.test(value)) return [];
  const opens = /^\[(?![\w.-]+\][^\s,])/.test(value);
  const items = value.slice(opens ? 1 : 0).replace(opens ? /\]$/ : /(?<=^|["'\s,])\]$/, '');
  return splitGlobList(items)
    .map((item) => item.replace(/^["']|["']$/g, '').trim())
    .filter(Boolean);
}
