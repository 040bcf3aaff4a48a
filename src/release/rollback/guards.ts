// What a rollback must not loosen among the skills, sub-agents, servers and hooks that it restores.
import { isSame } from '../../briefing/pairing.js';
import { readHeader, scanValue } from '../../clients/model/definitions.js';
import { readText } from '../../clients/model/parts.js';
import { isSettingsLike } from '../../clients/names.js';
import { fieldsOf } from '../../protocol/json.js';
import { decodeText } from '../../text/decode.js';
import { splitFrontmatter } from '../../text/frontmatter.js';
import { isRecord, parseData, stringsOf } from '../../text/structured.js';
import { basename } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import type { KeyEdit } from './settings-edit.js';

/** A key of a server or a sub-agent that limits what it may do. */
const GUARD = /permission|tools|trust|approv|sandbox|hooks|^(?:disabled?|enabled)$/i;
const GRANT = 'allowed-tools';
/** These hooks only add text. Any other can refuse what the agent does. */
const HARMLESS_EVENT = /^(?:SessionStart|SubagentStart)$/i;

/**
 * The edits that bring a key from `held` to `wanted`. In a table of servers or sub-agents each entry is edited alone,
 * and keeps the guards that it has today. A server that is new goes whole, since that permits nothing.
 */
export function planKeyEdits(keys: readonly string[], held: unknown, wanted: unknown): KeyEdit[] {
  if (isSame([held], [wanted])) return [];
  const tables = [held, wanted].filter((value) => value !== undefined);
  if (!tables.every((table) => isRecord(table) && Object.values(table).some(isRecord)))
    return [{ keys, value: wanted }];
  const [now, then] = [fieldsOf(held), fieldsOf(wanted)];
  return [...new Set([...Object.keys(now), ...Object.keys(then)])].flatMap((name): KeyEdit[] => {
    const value = withGuards(now[name], then[name]);
    return isSame([value], [now[name]]) ? [] : [{ keys: [...keys, name], value }];
  });
}

function withGuards(held: unknown, wanted: unknown): unknown {
  if (!isRecord(held) || (wanted === undefined && ('command' in held || 'url' in held || 'httpUrl' in held)))
    return wanted;
  const entries = [
    ...Object.entries(fieldsOf(wanted)).filter(([key]) => !GUARD.test(key)),
    ...Object.entries(held).filter(([key]) => GUARD.test(key)),
  ];
  return entries.length > 0 ? Object.fromEntries(entries) : wanted && {};
}

/** The keys of a definition by which the older one may permit more than today's. Either text may be absent. */
export function findLoosened(path: string, held: Uint8Array | undefined, wanted: Uint8Array | undefined): string[] {
  const [now = {}, then = {}] = [held, wanted].map((bytes) => bytes && guardsOf(path, decodeText(bytes)));
  const words = (value: unknown) => stringsOf(value).flatMap((text) => text.match(/[^\s,()]+(?:\([^)]*\))?/g) ?? []);
  const grantsMore = words(then[GRANT]).some((word) => !words(now[GRANT]).includes(word));
  // To delete a definition takes away no more than its hooks, and the permissions that it gives a built-in agent.
  const counts = (key: string) =>
    key !== GRANT && (wanted ? held !== undefined || /^permission/.test(key) : /^(?:hooks|permission)$/.test(key));
  const changed = Object.keys({ ...now, ...then }).filter((key) => counts(key) && !isSame([now[key]], [then[key]]));
  return [...(grantsMore ? [GRANT] : []), ...changed];
}

function guardsOf(path: string, text: string): Record<string, unknown> {
  const source = splitFrontmatter(text)?.source ?? '';
  const header = readHeader(text, 'js-yaml');
  const parsed = path.endsWith('.toml') ? parseData(text, 'toml') : null;
  const scanned = [...source.matchAll(/^[\w-]+(?=:)/gm)].map(([key]) => [key, scanValue(source, key)]);
  const fields = parsed?.ok
    ? fieldsOf(parsed.value)
    : typeof header === 'string'
      ? Object.fromEntries(scanned)
      : header.fields;
  return Object.fromEntries(Object.entries(fields).filter(([key]) => GUARD.test(key)));
}

/** Whether a hook that can refuse something names a script, in any client's settings or in any definition. */
export function isGuardScript({ view, files }: Workspace, path: string): boolean {
  const holdsHooks = (file: string) =>
    isSettingsLike(file) || /\/hooks\.json$|\/\.[^/]+\/(?:skills|agents)\/.*\.md$/.test(file);
  return files()
    .filter(holdsHooks)
    .some((file) => {
      const text = readText(view, file);
      if (!text.includes(basename(path))) return false;
      const parsed = parseData(
        splitFrontmatter(text)?.source ?? text,
        file.endsWith('.md') ? 'yaml' : file.endsWith('.toml') ? 'toml' : 'json5ish',
      );
      const hooks = Object.entries(fieldsOf(fieldsOf(parsed.ok && parsed.value).hooks));
      return hooks.some(
        ([event, value]) => !HARMLESS_EVENT.test(event) && JSON.stringify(value).includes(basename(path)),
      );
    });
}
