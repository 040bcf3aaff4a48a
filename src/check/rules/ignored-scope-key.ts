import { isRuleFile } from '../../clients/names.js';
import { type Field, isScopeKey, matchesEverything, ownScopeKey } from '../../clients/scope-keys.js';
import { sayHowToScope } from '../../diagnosis/slips.js';
import { linesOf, readDocument, spanOf } from '../../diagnosis/source-text.js';
import { fieldsOf } from '../../project/rule-scopes.js';
import { parseFrontmatter, splitFrontmatter } from '../../text/frontmatter.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { findSources, forClient, isAtHome, type Sighting, show } from '../sightings.js';

export const ignoredScopeKeyRule: Rule<'ignored-scope-key'> = {
  id: 'ignored-scope-key',
  severity: 'warning',
  summary: 'Frontmatter that does not scope a rule as it was meant to',
  fixable: true,

  *check(context) {
    for (const sighting of findSources(
      context,
      ({ status, reason }) => status !== 'skipped' || reason === 'rule-disabled',
    )) {
      const isOwnLaunch =
        sighting.launch.briefing.target === null && isRuleFile(sighting.path) && isAtHome(context, sighting);
      const fault = isOwnLaunch && judge(context, sighting);
      if (fault) yield { ...forClient(sighting.launch), ...fault };
    }
  },
};

function judge(context: RuleContext, sighting: Sighting): Fault<'ignored-scope-key'> | null {
  const { workspace } = context;
  const { launch, source, path } = sighting;
  if (source.status === 'unknown' && source.reason !== 'undocumented') return null;
  if (source.scope !== null && source.reason !== 'scope-ignored' && source.status !== 'loaded') return null;
  const ownKey = ownScopeKey(path);
  const fields = fieldsOf(workspace, path);
  if (fields.length === 0) return ownKey ? judgeMisplaced(context, path) : null;
  const isAlwaysOn = fields.some(({ key, values }) =>
    /^(?:alwaysApply true|trigger always_on)$/.test(`${key} ${values[0]?.text}`),
  );
  const scopes = fields.filter(
    ({ key, values }) => isScopeKey(key) && values.length > 0 && !values.some(({ text }) => matchesEverything(text)),
  );
  const field = scopes.find(({ key }) => key === ownKey) ?? scopes[0];
  if (!field || isAlwaysOn) return null;

  const effect = (who: string) =>
    source.status === 'loaded' ? `the rule is always on for ${who}` : `the rule is never applied by path for ${who}`;
  const place = {
    ...spanOf(workspace, path, field.line, field.key),
    path,
    line: field.line,
    subject: field.key,
    data: { key: field.key },
  };
  if (ownKey !== null && !fields.some(({ key }) => key === ownKey)) {
    return {
      ...place,
      message: (who) => `${field.key}: scopes nothing in this folder, so ${effect(who)}.`,
      remedy: sayHowToScope(field.key, ownKey),
      fix: planRename(context, path, field, ownKey),
    };
  }
  if (source.reason !== 'scope-ignored' && source.reason !== 'always-on-rule') return null;
  const isBorrowed = ownKey === null || !launch.client.loader.markers.some((marker) => path.includes(`/${marker}/`));
  const fault = isBorrowed ? null : findSyntaxFault(context, path);
  return {
    ...place,
    severity: isBorrowed && ownKey !== null ? 'note' : 'warning',
    message: (who) => `${fault ?? `${field.key}: is not read here`}, so ${effect(who)}.`,
    remedy: sayHowToScope(undefined, isBorrowed ? null : ownKey),
  };
}

function planRename(context: RuleContext, path: string, field: Field, to: string): Fault['fix'] {
  return {
    description: `Write ${to}: for ${field.key}: in ${show(context, path)}`,
    edits: [{ kind: 'replace', path, line: field.line, from: field.key, to }],
  };
}

function findSyntaxFault({ workspace }: RuleContext, path: string): string | null {
  const source = splitFrontmatter(readDocument(workspace, path))?.source ?? '';
  if (/^[ \t]*[\u00a0\u3000]|^[\w-]+:[\u00a0\u3000]/m.test(source))
    return 'The frontmatter is spaced with no-break or wide spaces';
  if (/^[\w-]+(?::\S|：)/m.test(source)) return 'A key in the frontmatter is not followed by a plain colon and a space';
  const parsed = parseFrontmatter(source);
  if (!parsed.ok) return `The frontmatter is not valid YAML (${parsed.message})`;
  return workspace.view.readPart(path, 1)?.[0] === 0xef ? 'A byte order mark hides the frontmatter' : null;
}

/** Frontmatter that does not start on the first line, or never ends, is ordinary text. */
function judgeMisplaced({ workspace }: RuleContext, path: string): Fault<'ignored-scope-key'> | null {
  const lines = linesOf(workspace, path).slice(0, 12);
  const opening = lines.findIndex((row) => row.trim() !== '' && !/^\s*<!--.*-->\s*$/.test(row));
  if (lines[opening]?.trim() !== '---') return null;
  const at = lines.findIndex((row, index) => index > opening && isScopeKey(/^\s*([\w-]+)\s*:/.exec(row)?.[1] ?? ''));
  if (at < 0 || /:\s*["']?\*\*(?:\/\*)?["']?\s*$/.test(lines[at] ?? '')) return null;
  const isLate = opening > 0 || lines[0] !== lines[0]?.trimStart();
  return {
    path,
    line: opening + 1,
    subject: 'frontmatter',
    data: { key: null },
    message: (who) =>
      `The frontmatter ${isLate ? 'does not start the file' : 'is never closed'}, so its scope is plain text to ${who}.`,
    remedy: isLate ? 'Make --- the very first line.' : 'End it with a line that holds only ---.',
  };
}
