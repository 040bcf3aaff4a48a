// From https://cursor.com/docs/rules and https://cursor.com/docs/cli/using

import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { perText } from '../../memo.js';
import { splitGlobList } from '../../text/globs.js';
import { chain, child, isInside, relative } from '../../tree/paths.js';
import { listRecursively } from '../../tree/walk.js';
import {
  doubtMentions,
  enteredBy,
  FILE_TRIGGERS,
  isPlainFile,
  judgeDocumentedName,
  judgeOutside,
  openProject,
  sendAfter,
  undocumented,
} from '../documented/parts.js';
import { frontmatterOf, type ScopedRule, scopedRules, unquoted, writtenValue } from '../documented/scopes.js';
import { offerDocumentedSkills } from '../documented/skills.js';
import type { LoadContext, Loader } from '../model/loader.js';
import { cursorFacts } from './facts.js';

export const cursorLoader: Loader = {
  ...cursorFacts,
  launch(context, ledger) {
    const { view, cwd, declared } = context;
    const root = openProject(context, ledger);
    const surface = ledger.setting(
      'surface',
      declared.surface ?? 'editor',
      'surface' in declared ? 'manifest' : 'default',
    );
    const rules = scopedRules(readRules(context, root, ledger), FILE_TRIGGERS);
    for (const path of chain(root, cwd).map((dir) => child(dir, 'AGENTS.md'))) {
      if (isPlainFile(view, path, ledger) && ledger.send(path, 'discovered')) doubtMentions(view, path, root, ledger);
    }
    const claude = child(root, 'CLAUDE.md');
    if (isPlainFile(view, claude, ledger)) {
      if (surface === 'cli') ledger.send(claude, 'discovered');
      else ledger.record(claude, undocumented({ setting: 'surface' }));
    }
    return {
      ...offerDocumentedSkills(context, cursorFacts, root, ledger),
      touch(touch, lazy) {
        if (!isInside(root, touch.path)) return;
        for (const path of enteredBy(touch, root, cwd).map((dir) => child(dir, 'AGENTS.md'))) {
          if (isPlainFile(view, path, lazy)) sendAfter(touch, FILE_TRIGGERS, path, 'target-in-directory', lazy);
        }
        rules.touch(touch, lazy, () => [[relative(root, touch.path)]]);
      },
      whyNot: (path) => rules.whyNot(path) ?? whyNot(path, root),
    };
  },
};

function readRules({ view }: LoadContext, root: string, ledger: Ledger): ScopedRule[] {
  return listRecursively(view, child(root, '.cursor/rules'), { followLinks: false }).flatMap((path) => {
    if (!path.endsWith('.mdc') || !isPlainFile(view, path, ledger)) return [];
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

function whyNot(path: string, root: string): Verdict {
  if (path.includes('/.cursor/rules/')) {
    return path.endsWith('.mdc') ? (judgeOutside(path, root) ?? undocumented()) : skipped('name-not-read');
  }
  if (path.endsWith('/.cursorrules')) return judgeOutside(path, root) ?? undocumented();
  return (
    judgeDocumentedName(path, ['AGENTS.md', 'CLAUDE.md']) ?? judgeOutside(path, root) ?? skipped('place-not-searched')
  );
}
