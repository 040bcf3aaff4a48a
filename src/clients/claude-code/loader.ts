// The real client shows these rules on the layouts in test/data/measured/claude-code.jsonl.
import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { basename, child, dirname, isInside } from '../../tree/paths.js';
import type { Loader, Session, Touch } from '../model/loader.js';
import { judgeName } from '../model/parts.js';
import { AGENTS_MD_FLAG_SINCE, behaviourOf, CHANGES } from './changes.js';
import { belongsToOwner, findOwnedCheckout } from './checkouts.js';
import { afterwards, offerContext } from './context.js';
import { claudeCodeFacts, RULES_FOLDER } from './facts.js';
import { type Launched, launch } from './launch.js';
import { sendMemoryIndex } from './memory.js';
import type { ClaudeRun } from './run.js';
import { readClaudeSettings } from './settings.js';
import { findsSkills, touch } from './touch.js';

export const claudeCodeLoader: Loader = {
  ...claudeCodeFacts,
  launch(context, ledger) {
    const { view, cwd } = context;
    const behaviour = behaviourOf(context);
    const checkout = findOwnedCheckout(view, cwd);
    const settings = readClaudeSettings(context, behaviour, checkout, ledger);
    const run: ClaudeRun = { context, view, cwd, behaviour, checkout, settings };
    const off = settings.disabledBy && skipped('excluded', { setting: settings.disabledBy });
    if (off && settings.isBare) return { whyNot: (path) => judgeSpelling(path) ?? off, whyNotOffered: () => off };
    const { offerFor, whyNotOffered } = offerContext(run, ledger);
    const touched: Ledger[] = [];
    const addSkills = (target: Touch, lazy: Ledger) => {
      if (!target.isTrial && findsSkills(run, target)) lazy.context.push(...offerFor(target.path));
    };
    const shared: Omit<Session, 'whyNot'> = { whyNotOffered, afterwards: (entry) => afterwards(run, entry, touched) };
    if (off) return { ...shared, touch: addSkills, whyNot: (path) => judgeSpelling(path) ?? off };
    const launched = launch(run, ledger);
    sendMemoryIndex(run, ledger);
    return {
      ...shared,
      touch(target, lazy) {
        touch(run, launched, target, lazy);
        addSkills(target, lazy);
        if (!target.isTrial && context.state === 'compacted') touched.push(lazy);
      },
      whyNot: (path) => judgeSpelling(path) ?? judgeAgentsFile(run, path, launched) ?? judgeDirectory(run, path),
    };
  },
};

function isRule(path: string): boolean {
  return path.includes(`/${RULES_FOLDER}/`);
}

function judgeSpelling(path: string): Verdict | null {
  if (!isRule(path)) return judgeName(path, claudeCodeLoader.names);
  if (path.endsWith('.md')) return null;
  return /\.md$/i.test(path) ? skipped('wrong-case', { cause: `${path.slice(0, -3)}.md` }) : skipped('name-not-read');
}

function judgeAgentsFile(
  { context, behaviour, settings, cwd }: ClaudeRun,
  path: string,
  { blocker, project }: Launched,
): Verdict | null {
  const hasClaudeFile = project.some(({ reason }) => reason === 'discovered');
  if (basename(path) !== 'AGENTS.md' || isRule(path)) return null;
  if (!behaviour.readsAgentsMd) {
    const details = { since: CHANGES.readsAgentsMd.since };
    const dependsOnFlag = context.since(AGENTS_MD_FLAG_SINCE) && !hasClaudeFile;
    return dependsOnFlag
      ? { ...details, status: 'unknown', reason: 'indeterminate', setting: 'a remote feature flag' }
      : skipped('name-not-read', details);
  }
  if (settings.mode === 'claude-md' || settings.mode === 'managed-only')
    return skipped('excluded', { setting: 'instructionFiles' });
  const dir = directoryOf(path);
  const isInReach = isInside(dir, cwd) || isInside(cwd, dir);
  return blocker !== null && isInReach
    ? skipped('fallback-disabled', { cause: blocker, setting: 'instructionFiles' })
    : null;
}

function judgeDirectory({ cwd, checkout, settings }: ClaudeRun, path: string): Verdict {
  const dir = directoryOf(path);
  if (isInside(dir, cwd)) {
    return checkout && belongsToOwner(checkout, dir)
      ? skipped('worktree-owner', { cause: checkout.owner })
      : skipped('place-not-searched');
  }
  if (!isInside(cwd, dir)) return skipped('off-path');
  const denial = settings.permissions.deniedBy('Read', child(dir, 'any-file'));
  if (denial !== null) return skipped('excluded', { setting: 'permissions.deny', cause: denial });
  return settings.lazyDisabledBy
    ? skipped('excluded', { setting: settings.lazyDisabledBy })
    : skipped('place-not-searched');
}

function directoryOf(path: string): string {
  if (isRule(path)) return path.slice(0, path.lastIndexOf(`/${RULES_FOLDER}/`)) || '/';
  return basename(dirname(path)) === '.claude' && basename(path) !== 'CLAUDE.local.md'
    ? dirname(dirname(path))
    : dirname(path);
}
