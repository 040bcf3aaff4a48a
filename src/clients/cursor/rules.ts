import type { Ledger, Verdict } from '../../briefing/ledger.js';
import { perText } from '../../memo.js';
import { splitGlobList } from '../../text/globs.js';
import { child } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { listRecursively } from '../../tree/walk.js';
import { doubtMentions, isPlainFile, undocumented } from '../documented/parts.js';
import { frontmatterOf, type ScopedRule, unquoted, writtenValue } from '../documented/scopes.js';

/** Sends the rules that always apply, and returns those that wait for a file. */
export function readCursorRules(view: FileView, root: string, names: RegExp, ledger: Ledger): ScopedRule[] {
  return listRecursively(view, child(root, '.cursor/rules'), { followLinks: false }).flatMap((path) => {
    if (!names.test(path) || !isPlainFile(view, path, ledger)) return [];
    const kind = kindOf(frontmatterOf(view, path) ?? '');
    if (Array.isArray(kind)) return [{ path, globs: kind }];
    if (kind !== 'always') ledger.record(path, kind);
    else if (ledger.send(path, 'always-on-rule')) doubtMentions(view, path, root, ledger);
    return [];
  });
}

/** When a rule applies: always, to some globs, or as a verdict says. */
const kindOf = perText((frontmatter): 'always' | string[] | Verdict => {
  const always = writtenValue(frontmatter, 'alwaysApply').replace(/\s+#.*/, '');
  if (always === 'true') return 'always';
  if (always !== '' && always !== 'false') return undocumented({ key: 'alwaysApply' });
  const globs = writtenValue(frontmatter, 'globs');
  // The manual shows globs bare. One user's test on 3.17.8 found that quoted ones and lists never match.
  if (!/^(?:|\[\]|""|'')$/.test(globs))
    return /^(?:["']|-\s|\[.*\]$)/s.test(globs) ? undocumented({ key: 'globs' }) : splitGlobList(globs);
  return unquoted(writtenValue(frontmatter, 'description')) === ''
    ? { status: 'conditional', reason: 'manual' }
    : { status: 'listed', reason: 'on-request' };
});
