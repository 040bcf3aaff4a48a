import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { perObject, perText } from '../../memo.js';
import { decodeUtf8, stripBom } from '../../text/decode.js';
import { parseFrontmatter, splitFrontmatter } from '../../text/frontmatter.js';
import { GLOB_LIMITS } from '../../text/globs.js';
import { isRecord, stringsOf } from '../../text/structured.js';
import { child } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import type { LoadContext } from '../model/loader.js';
import { isUsable } from '../model/parts.js';
import { matchesApplyTo } from './glob.js';

/** The release whose change log adds `.claude/rules`, and with it the `paths` key. */
export const CLAUDE_RULES_SINCE = '1.0.89';

export interface CopilotRule {
  path: string;
  /** Null for a rule that applies everywhere. */
  patterns: string[] | null;
  /** A key by which the author meant to give a scope, and which has no effect. */
  ignoredKey?: string;
}

interface Header {
  fields: Readonly<Record<string, unknown>>;
  isYaml: boolean;
}

const EVERYTHING = new Set(['*', '**', '**/*']);
const OWN_NAMES = ['coding-agent', 'cloud-agent'];
const SCOPE_KEY = /^(?:apply[-_]?to|paths?|globs?)$/i;
export const RULE_NAME = /\.instructions\.md$/i;

const headerOf = perObject((bytes: Uint8Array) => parseHeader(stripBom(decodeUtf8(bytes))));

/** The files in the rule folders of one directory. */
export function findRuleFiles({ view, since }: LoadContext, dir: string): string[] {
  const own = findBelow(view, child(dir, '.github/instructions'), RULE_NAME);
  return since(CLAUDE_RULES_SINCE) ? [...own, ...findBelow(view, child(dir, '.claude/rules'), /\.md$/i)] : own;
}

/** Depth first and by name. Hidden entries and links to folders are passed over; `.gitignore` plays no part. */
export function findBelow(view: FileView, dir: string, name: RegExp): string[] {
  return view.list(dir).flatMap((entry) => {
    const path = child(dir, entry.name);
    if (entry.name.startsWith('.')) return [];
    if (entry.kind === 'dir') return findBelow(view, path, name);
    return name.test(entry.name) ? [path] : [];
  });
}

/** Null, with the reason recorded, for a file that cannot be read or that excludes this agent. */
export function readRule({ view, since }: LoadContext, path: string, ledger: Ledger): CopilotRule | null {
  const bytes = isUsable(view, path, ledger) && view.read(path);
  if (!bytes) return null;
  const { fields, isYaml } = headerOf(bytes);
  // The CLI answers to the cloud agent's names. In frontmatter that is not YAML, the key is never seen.
  if (isYaml && stringsOf(fields.excludeAgent).some((agent) => OWN_NAMES.includes(agent))) {
    ledger.skip(path, 'rule-disabled', { key: 'excludeAgent' });
    return null;
  }
  const key = !('applyTo' in fields) && since(CLAUDE_RULES_SINCE) ? 'paths' : 'applyTo';
  const value = fields[key];
  const patterns = typeof value === 'string' ? splitPatterns(value) : stringsOf(value);
  if (patterns.length > 0) return { path, patterns: patterns.every((one) => EVERYTHING.has(one)) ? null : patterns };
  return { path, patterns: null, ignoredKey: Object.keys(fields).find((name) => SCOPE_KEY.test(name)) };
}

/** Sends a rule that applies everywhere. Its frontmatter goes with it. */
export function sendUnscoped({ path, ignoredKey }: CopilotRule, ledger: Ledger): void {
  if (ignoredKey !== undefined) ledger.send(path, 'scope-ignored', { key: ignoredKey });
  else ledger.send(path, ledger.phase === 'lazy' ? 'target-in-directory' : 'always-on-rule');
}

/** Sends a scoped rule if it takes the target, which is relative to the root. Otherwise says what it waits for. */
export function sendIfInScope(path: string, patterns: readonly string[], target: string, ledger: Ledger): void {
  const scope = patterns.join(',');
  const matches = patterns.map((pattern) => matchesApplyTo(pattern, target));
  if (matches.includes(true)) ledger.send(path, 'target-in-scope', { scope });
  else if (matches.includes(null)) {
    ledger.record(path, { status: 'unknown', reason: 'beyond-limit', limit: GLOB_LIMITS.wildcards, scope });
  } else ledger.record(path, { status: 'conditional', reason: 'awaits-scope', scope, triggers: ['read'] });
}

/** Why the walk of a rule folder does not reach a file below it, or null when it does. */
export function judgeRulePath(view: FileView, folder: string, path: string): Verdict | null {
  if (path.slice(folder.length).includes('/.')) return skipped('place-not-searched');
  return findBelow(view, folder, /./).includes(path) ? null : skipped('link-not-followed');
}

function parseHeader(text: string): Header {
  const frontmatter = splitFrontmatter(text);
  const parsed = frontmatter && parseFrontmatter(frontmatter.source, 'libyaml');
  if (frontmatter && parsed?.ok) {
    const fields = isRecord(parsed.value) ? parsed.value : {};
    return { fields: /""|''/.test(frontmatter.source) ? fields : withoutEmptyItems(fields), isYaml: true };
  }

  // An unquoted `**/*.ts` is not YAML. The client then takes the rest of the key's line, so a list is lost.
  // For this second look, any line that starts with three dashes ends the frontmatter.
  const end = /^---[ \t]*\r?\n/.test(text) ? text.indexOf('\n---') : -1;
  const fields: Record<string, string> = {};
  for (const [, key = '', rest = ''] of text.slice(0, Math.max(0, end)).matchAll(/^(applyTo|paths):[ \t]([^\n]*)/gm)) {
    const written = rest.trim();
    const isQuoted = /^["']/.test(written) && written.endsWith(written[0] as string);
    const value = isQuoted ? written.slice(1, -1) : (written.split(/\s#/)[0] ?? '');
    fields[key] ??= value;
  }
  if (fields.applyTo === '' && fields.paths) delete fields.applyTo;
  return { fields, isYaml: false };
}

/** An unquoted `!test/**` is a tag on nothing. The client drops it from a list, where our parser gives empty text. */
function withoutEmptyItems(fields: Header['fields']): Header['fields'] {
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [
      key,
      Array.isArray(value) ? value.filter((one) => one !== '') : value,
    ]),
  );
}

/** Commas inside braces or brackets do not split. */
const splitPatterns = perText((list): string[] => {
  const parts = [''];
  let braces = 0;
  let brackets = 0;
  let escaped = false;
  for (const char of list) {
    if (!escaped) {
      braces = Math.max(0, braces + Number(char === '{') - Number(char === '}'));
      brackets = Math.max(0, brackets + Number(char === '[') - Number(char === ']'));
    }
    if (char === ',' && !escaped && braces + brackets === 0) parts.push('');
    else parts[parts.length - 1] += char;
    escaped = !escaped && char === '\\';
  }
  return parts.map((part) => part.trim()).filter(Boolean);
});
