// The source of each rule is in facts.ts.
import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { basename, chain, child, isInside, relative } from '../../tree/paths.js';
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
import { scopedRules } from '../documented/scopes.js';
import { offerDocumentedSkills } from '../documented/skills.js';
import type { Loader } from '../model/loader.js';
import { cursorFacts } from './facts.js';
import { readCursorRules } from './rules.js';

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
    const rules = scopedRules(readCursorRules(view, root, /\.mdc$/, ledger), FILE_TRIGGERS);
    const isKnown = (path: string, lazy: Ledger) => {
      if (!isPlainFile(view, path, lazy)) return false;
      const isOfEditor = basename(path) !== 'AGENTS.md' && path !== child(root, 'CLAUDE.md');
      if (isOfEditor && surface === 'cli') lazy.record(path, undocumented({ setting: 'surface' }));
      return !isOfEditor || surface !== 'cli';
    };
    for (const path of [child(root, '.cursorrules'), ...filesIn(chain(root, cwd))]) {
      if (isKnown(path, ledger) && ledger.send(path, 'discovered')) doubtMentions(view, path, root, ledger);
    }
    return {
      ...offerDocumentedSkills(context, cursorFacts, root, ledger),
      touch(touch, lazy) {
        if (!isInside(root, touch.path)) return;
        for (const path of filesIn(enteredBy(touch, root, cwd))) {
          if (isKnown(path, lazy)) sendAfter(touch, FILE_TRIGGERS, path, 'target-in-directory', lazy);
        }
        rules.touch(touch, lazy, () => [[relative(root, touch.path)]]);
      },
      whyNot: (path) => rules.whyNot(path) ?? whyNot(path, root),
    };
  },
};

function filesIn(dirs: readonly string[]): string[] {
  return dirs.flatMap((dir) => cursorFacts.names.map((name) => child(dir, name)));
}

function whyNot(path: string, root: string): Verdict {
  if (path.includes('/.cursor/rules/')) {
    return path.endsWith('.mdc') ? (judgeOutside(path, root) ?? undocumented()) : skipped('name-not-read');
  }
  return (
    judgeDocumentedName(path, [...cursorFacts.names, '.cursorrules']) ??
    judgeOutside(path, root) ??
    skipped('place-not-searched')
  );
}
