// What both of the vendor's agents make of a rule.
import type { Ledger } from '../../briefing/ledger.js';
import type { Trigger } from '../../briefing/types.js';
import { splitGlobList } from '../../text/globs.js';
import { basename, relative } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { undocumented } from '../documented/parts.js';
import { frontmatterOf, type ScopedRule, unquoted, writtenValue } from '../documented/scopes.js';

export const TRIGGERS: readonly Trigger[] = ['read', 'write'];
/** Its groups are the directory that holds the folder, and whose folder that is. */
export const RULE = /^(.*)\/\.(devin|windsurf)\/rules\/[^/]+\.md$/;

/** Records a rule as its `trigger` says. One that waits for a file is returned instead. */
export function applyTrigger(view: FileView, path: string, ledger: Ledger): ScopedRule[] {
  const frontmatter = frontmatterOf(view, path);
  const trigger = unquoted(writtenValue(frontmatter, 'trigger').replace(/\s+#.*/, ''));
  const written = writtenValue(frontmatter, 'globs');
  const globs = /^(?:-\s|\[)/.test(written) ? [] : splitGlobList(unquoted(written));
  if (trigger === 'glob' && globs.length > 0) return [{ path, globs }];
  if (trigger === 'always_on') ledger.send(path, 'always-on-rule');
  else if (trigger === 'model_decision' || trigger === 'agent')
    ledger.record(path, { status: 'listed', reason: 'on-request' });
  else if (trigger === 'manual') ledger.record(path, { status: 'conditional', reason: 'manual' });
  else ledger.record(path, undocumented({ key: trigger === 'glob' ? 'globs' : 'trigger' }));
  return [];
}

/** Neither where a nested rule's globs start from, nor whether `*.ts` reaches into folders, is said. */
export function listReadings(root: string, rule: string, target: string): string[][] {
  return [root, RULE.exec(rule)?.[1] || root].flatMap((base) => {
    const name = relative(base, target);
    return [[name], [name, basename(name)]];
  });
}
