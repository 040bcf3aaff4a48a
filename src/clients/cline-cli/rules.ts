// Cline's own library reads the rules, for the CLI and for the editor alike.
import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { byteOffset } from '../../text/decode.js';
import { parseFrontmatter } from '../../text/frontmatter.js';
import type { Range } from '../../text/ranges.js';
import { isRecord } from '../../text/structured.js';
import { basename, child, dirname } from '../../tree/paths.js';
import type { LoadContext } from '../model/loader.js';
import { BY_CHANCE } from '../model/offers.js';
import { isUsable, judgeName, readText } from '../model/parts.js';
import { isScopeKey } from '../scope-keys.js';
import { PLACES } from './facts.js';

const RULE_NAME = /.\.(?:md|markdown|txt)$|^\.clinerules$/i;

/** What Cline makes of a rule or a skill. `fault` names the key, or the frontmatter as a whole, for which it is dropped. */
export interface ParsedFile {
  fields: Record<string, unknown>;
  /** The index at which the text below the frontmatter starts. */
  bodyAt: number;
  name?: string;
  fault?: string;
  /** The key that switches it off. */
  offBy?: string;
}

export function readParts(text: string, textKeys: readonly string[] = ['name']): ParsedFile {
  const [head = '', source] = /^\uFEFF?---\r?\n([\s\S]*?)\r?\n---\r?\n?/.exec(text) ?? [];
  const parsed = source === undefined ? null : parseFrontmatter(source);
  const fields = parsed?.ok && isRecord(parsed.value) ? parsed.value : {};
  const isNot = (type: string) => (key: string) => (fields[key] ?? null) !== null && typeof fields[key] !== type;
  const badKey = textKeys.find(isNot('string')) ?? ['disabled', 'enabled'].find(isNot('boolean'));
  return {
    fields,
    bodyAt: head.length,
    name: (typeof fields.name === 'string' && fields.name.trim()) || undefined,
    fault:
      parsed?.ok === false
        ? `its frontmatter is not valid YAML (${parsed.message.toLowerCase()})`
        : badKey && `its ${badKey} has the wrong type`,
    offBy:
      fields.disabled === true
        ? 'disabled'
        : fields.disabled !== false && fields.enabled === false
          ? 'enabled'
          : undefined,
  };
}

/** Rules are known by name, so a later one replaces an earlier one of that name. They are sent in the order of the names. */
export function sendRules({ view, home }: LoadContext, top: string, ledger: Ledger): void {
  const special = new Map([[child(top, 'AGENTS.md'), 'Workspace AGENTS.md']]);
  if (home) special.set(child(home, PLACES.home[0]), 'Global AGENTS.md');
  const project = PLACES.project.map((place) => child(top, place));
  const personal = home ? PLACES.home.map((place) => child(home, place)) : [];
  const rules = new Map<string, ParsedFile & { path: string; name: string; isPersonal: boolean; isInDoubt: boolean }>();
  for (const place of [...project, ...personal]) {
    const paths = view.isDir(place) ? view.list(place).map(({ name }) => child(place, name)) : [place];
    for (const path of paths.filter((one) => RULE_NAME.test(basename(one)) && isUsable(view, one, ledger))) {
      const text = readText(view, path);
      const parts = readParts(text);
      const name = parts.name ?? special.get(path) ?? basename(path).replace(/(?<=.)\.\w+$/, '');
      if (parts.fault) ledger.skip(path, 'bad-frontmatter');
      else if (text.slice(parts.bodyAt).trim() === '') ledger.skip(path, 'empty');
      else {
        const earlier = rules.get(name.toLowerCase());
        // Within one folder, the disk decides which comes later.
        const isInDoubt = earlier !== undefined && dirname(earlier.path) === dirname(path);
        if (earlier) ledger.record(earlier.path, isInDoubt ? BY_CHANCE : skipped('shadowed', { cause: path }));
        rules.set(name.toLowerCase(), { ...parts, path, name, isPersonal: personal.includes(place), isInDoubt });
      }
    }
  }
  for (const { path, fields, bodyAt, offBy, isPersonal, isInDoubt } of [...rules.values()].sort((a, b) =>
    a.name.localeCompare(b.name, 'en'),
  )) {
    const key = Object.keys(fields).find(isScopeKey);
    const reason = key
      ? 'scope-ignored'
      : isPersonal
        ? 'user-file'
        : special.has(path)
          ? 'discovered'
          : 'always-on-rule';
    const stripped = bodyAt > 0 ? [[0, byteOffset(view.bytes(path), bodyAt)] as Range] : [];
    if (isInDoubt) ledger.record(path, BY_CHANCE);
    else if (offBy) ledger.skip(path, 'rule-disabled', { key: offBy });
    else ledger.send(path, reason, { stripped, ...(key && { key }) });
  }
}

/** For a file that `sendRules` did not meet: the directory from which it would be read, or else why it never is. */
export function findOwner(path: string): string | Verdict {
  const [, owner, rest] = /^(.*)\/(?:\.clinerules|\.cline\/rules)(?:\/(.*))?$/.exec(path) ?? [];
  if (owner === undefined) return judgeName(path, ['AGENTS.md']) ?? dirname(path);
  if (!RULE_NAME.test(basename(path))) return skipped('name-not-read');
  return rest?.includes('/') ? skipped('place-not-searched') : owner || '/';
}
