// From https://cursor.com/docs/rules and https://cursor.com/docs/cli/using
import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import type { LoadContext, Loader } from '../../briefing/loader.js';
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

export const cursorLoader: Loader = {
  id: 'cursor',
  title: 'Cursor',
  versions: [],
  order: 'unspecified',
  imports: null,
  names: ['AGENTS.md'],
  markers: ['.cursor', '.cursorrules'],
  settingsFiles: [],
  settings: { surface: '`editor` or `cli`. Only the CLI is documented to read a root CLAUDE.md.' },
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
    const frontmatter = frontmatterOf(view, path);
    const always = writtenValue(frontmatter, 'alwaysApply').replace(/\s+#.*/, '');
    const globs = writtenValue(frontmatter, 'globs');
    if (always === 'true') {
      if (ledger.send(path, 'always-on-rule')) doubtMentions(view, path, root, ledger);
    } else if (always !== '' && always !== 'false') {
      ledger.record(path, undocumented({ key: 'alwaysApply' }));
    } else if (!/^(?:|\[\]|""|'')$/.test(globs)) {
      // The manual shows globs bare. One user's test on 3.17.8 found that quoted ones and lists never match.
      if (!/^(?:["']|-\s|\[.*\]$)/s.test(globs)) return [{ path, globs: splitGlobList(globs) }];
      ledger.record(path, undocumented({ key: 'globs' }));
    } else if (unquoted(writtenValue(frontmatter, 'description')) !== '') {
      ledger.record(path, { status: 'listed', reason: 'on-request' });
    } else {
      ledger.record(path, { status: 'conditional', reason: 'manual' });
    }
    return [];
  });
}

function whyNot(path: string, root: string): Verdict {
  if (path.includes('/.cursor/rules/')) {
    return path.endsWith('.mdc') ? (judgeOutside(path, root) ?? undocumented()) : skipped('name-not-read');
  }
  if (path.endsWith('/.cursorrules')) return judgeOutside(path, root) ?? undocumented();
  return (
    judgeDocumentedName(path, ['AGENTS.md', 'CLAUDE.md']) ?? judgeOutside(path, root) ?? skipped('place-not-searched')
  );
}
