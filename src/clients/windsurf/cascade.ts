// Cascade, the earlier agent. The source of each rule is in facts.ts.
import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { chain, child, isInside } from '../../tree/paths.js';
import {
  enteredBy,
  isLongerThan,
  isPlainFile,
  judgeDocumentedName,
  judgeOutside,
  openProject,
  sendAfter,
  undocumented,
} from '../documented/parts.js';
import { type ScopedRule, scopedRules } from '../documented/scopes.js';
import { offerDocumentedSkills } from '../documented/skills.js';
import type { LoadContext, Session } from '../model/loader.js';
import { windsurfFacts } from './facts.js';
import { applyTrigger, listReadings, RULE, TRIGGERS } from './rules.js';

/** In characters. */
const LIMITS = { rule: 12_000, global: 6000 } as const;
const NAMES = ['AGENTS.md', 'agents.md'] as const;

export function launchCascade(context: LoadContext, ledger: Ledger): Session {
  const { cwd, home } = context;
  const root = openProject(context, ledger);
  ledger.setting('rule_max_characters', LIMITS.rule, 'default');
  if (home !== null) {
    const global = child(home, '.codeium/windsurf/memories/global_rules.md');
    if (fits(context, global, LIMITS.global, ledger)) ledger.send(global, 'user-file');
  }
  const agentsFiles = (dirs: string[]) => dirs.flatMap((dir) => NAMES.map((name) => child(dir, name)));
  for (const path of [child(root, '.windsurfrules'), ...agentsFiles(chain(root, cwd))]) {
    if (fits(context, path, LIMITS.rule, ledger)) ledger.send(path, 'discovered');
  }
  const rules = scopedRules(readRules(context, root, ledger), TRIGGERS);
  return {
    ...offerDocumentedSkills(context, windsurfFacts, root, ledger),
    touch(touch, lazy) {
      if (!isInside(root, touch.path)) return;
      for (const path of agentsFiles(enteredBy(touch, root, cwd))) {
        if (fits(context, path, LIMITS.rule, lazy)) sendAfter(touch, TRIGGERS, path, 'target-in-directory', lazy);
      }
      rules.touch(touch, lazy, ({ path }) => listReadings(root, path, touch.path));
    },
    whyNot: (path) => rules.whyNot(path) ?? whyNot(path, root),
  };
}

/** What happens past a limit is no longer said, and neither is whether the limit covers AGENTS.md. */
function fits({ view }: LoadContext, path: string, limit: number, ledger: Ledger): boolean {
  if (!isPlainFile(view, path, ledger)) return false;
  if (!isLongerThan(view, path, limit)) return true;
  ledger.record(path, { status: 'unknown', reason: 'too-large', limit });
  return false;
}

/** Rule folders count in the workspace, below it, and above it up to the git root. */
function readRules(context: LoadContext, root: string, ledger: Ledger): ScopedRule[] {
  const { view, cwd } = context;
  return context.instructionFiles().flatMap((path) => {
    const [, owner, family] = (path.includes('/rules/') && RULE.exec(path)) || [];
    if (owner === undefined || !isInside(root, path) || !(isInside(cwd, owner) || isInside(owner, cwd))) return [];
    const preferred = child(owner, '.devin/rules');
    if (family === 'windsurf' && view.isDir(preferred)) {
      ledger.record(path, undocumented({ cause: preferred }));
      return [];
    }
    return fits(context, path, LIMITS.rule, ledger) ? applyTrigger(view, path, ledger) : [];
  });
}

function whyNot(path: string, root: string): Verdict {
  if (/\/\.(?:devin|windsurf)\/rules\/.*\.md$/.test(path)) {
    return judgeOutside(path, root) ?? (RULE.test(path) ? skipped('off-path') : undocumented());
  }
  return (
    judgeDocumentedName(path, [...NAMES, '.windsurfrules']) ?? judgeOutside(path, root) ?? skipped('place-not-searched')
  );
}
