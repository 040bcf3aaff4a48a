// Rules that are not scoped as their authors meant, although every client reads them without complaint.
import { type Briefing, isSent, type Source } from '../briefing/types.js';
import { isRuleFile } from '../clients/names.js';
import { ownScopeKey } from '../clients/scope-keys.js';
import { fieldsOf } from '../project/rule-scopes.js';
import { resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Diagnosis } from './slips.js';

export interface ScopeSlip extends Diagnosis {
  kind: 'empty-scope' | 'no-frontmatter' | 'dead-negation';
  line: number;
  /** The text at fault. */
  written: string;
}

/** The cause completes a sentence that starts with the rule's path, and `{who}` in it stands for the clients. */
export function findScopeSlip(workspace: Workspace, client: string, source: Source): ScopeSlip | null {
  const path = resolve(workspace.root, source.path);
  if (source.status === 'skipped' || source.imported_by !== null || !isRuleFile(path)) return null;
  const fields = fieldsOf(workspace, path);
  const key = ownScopeKey(path);
  if (source.reason === 'manual' && fields.length === 0) {
    const cause = 'has no frontmatter, so it loads for {who} only when you name it';
    return {
      kind: 'no-frontmatter',
      line: 1,
      written: '',
      cause,
      remedy: `Add alwaysApply: true or ${key}: in frontmatter.`,
    };
  }
  const field = fields.find((one) => one.key === key);
  if (field?.key === 'paths' && field.values.length === 0 && isSent(source) && source.scope === null) {
    const cause = 'is always on for {who}, because an empty paths list means no scope';
    return {
      kind: 'empty-scope',
      line: field.line,
      written: field.key,
      cause,
      remedy: 'List a glob, or make it a skill.',
    };
  }
  // The client drops the final `/**`, and as in a .gitignore file, to take back a folder is not to take back its files.
  const byName =
    client === 'claude-code' &&
    field?.values.find(({ text }) => /^(?:\*\*\/)?\*[^/*][^/]*$|^[^!].*\/\*\*\/[^/]+$/.test(text));
  const negation = byName && field?.values.find(({ text }) => /^!.*\/\*\*$/.test(text));
  if (!byName || !negation) return null;
  return {
    kind: 'dead-negation',
    line: negation.line,
    written: negation.text,
    cause: `loads for {who} in spite of "${negation.text}", which excludes nothing`,
    remedy: `Write "${negation.text}/${byName.text.replace(/.*\//, '')}".`,
  };
}

/** The files that are sent at launch although the rule that imports them is scoped. */
export function listEagerImports({ sources }: Briefing): Source[] {
  const scoped = new Set(
    sources.flatMap(({ path, reason }) => (reason === 'awaits-scope' || reason === 'target-in-scope' ? path : [])),
  );
  return sources.filter(
    (source) =>
      isSent(source) && source.phase === 'launch' && scoped.has(source.imported_by ?? '') && source.scope === null,
  );
}

export function diagnoseEagerImport({ path, imported_by }: Source, who: string): Diagnosis {
  return {
    cause: `${path} is sent to ${who} at launch, because ${imported_by} imports it and an import escapes the rule's paths`,
    remedy: 'Move the text into the rule.',
  };
}
