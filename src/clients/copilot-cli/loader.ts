// The real client shows these rules on the layouts in test/data/measured/copilot-cli.jsonl.
import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { isSent } from '../../briefing/types.js';
import { chain, child, dirname, isInside, relative } from '../../tree/paths.js';
import { findGitRoot } from '../model/git-root.js';
import type { LoadContext, Loader, Touch } from '../model/loader.js';
import { offerContext } from './context.js';
import { copilotCliFacts } from './facts.js';
import { IMPORT_LIMITS } from './imports.js';
import {
  findPlaces,
  LISTED_RULES_LOAD_SINCE,
  type ListedRule,
  listExtraAgentsFiles,
  type Places,
  sendNamedFiles,
  sendRules,
} from './launch.js';
import { findNamed, NESTED_NAMES, namedFile, sendNamed } from './named-files.js';
import {
  CLAUDE_RULES_SINCE,
  findRuleFiles,
  judgeRulePath,
  RULE_NAME,
  readRule,
  sendIfInScope,
  sendUnscoped,
} from './rules.js';

// Trust and settings files have no bearing on what loads, and a broken settings file does not stop the client.
// Not modelled: instructions from plugins and from an organisation, and files switched off with `/instructions`.
export const copilotCliLoader: Loader = {
  ...copilotCliFacts,
  launch(context, ledger) {
    const gitRoot = findGitRoot(context.view, context.cwd, !context.seenIn('1.0.102'));
    ledger.projectRoot = gitRoot;
    const places = findPlaces(context, gitRoot, ledger);
    ledger.setting('import_max_hops', IMPORT_LIMITS.hops, 'default');
    sendNamedFiles(context, places, ledger);
    const named = ledger.entries.flatMap((entry) => (isSent(entry) && !entry.importedBy ? entry.path : []));
    const sentByName = new Set(named.map((path) => context.view.realPath(path)));
    // A rule that is also a file such as AGENTS.md is not sent a second time.
    const listed = sendRules(context, places, ledger).filter(
      ({ path }) => !sentByName.has(context.view.realPath(path)),
    );
    listExtraAgentsFiles(context, places, ledger);
    offerContext(context, gitRoot, places.config, ledger);
    return {
      touch: (touch, lazy) => {
        // Neither the shell, nor an edit, nor a mention in the prompt loads anything.
        if (touch.trigger === 'read' && touch.kind === 'file') sendAfterRead(context, places, listed, touch, lazy);
      },
      whyNot: (path) => whyNot(context, places, gitRoot, path),
    };
  },
};

/**
 * First the listed rules that match, then the directories from the file's own up to one that the launch covered.
 * Scopes see the path as it was written, and the walk sees the real directory. What was sent at launch is forgotten.
 */
function sendAfterRead(context: LoadContext, { root }: Places, listed: ListedRule[], touch: Touch, ledger: Ledger) {
  const { view, cwd, since } = context;
  const target = relative(root, touch.path);
  if (!touch.isTrial && since(LISTED_RULES_LOAD_SINCE) && isInside(root, touch.path)) {
    for (const { path, patterns } of listed) sendIfInScope(path, patterns, target, ledger);
  }

  const met = new Map(ledger.entries.filter(isSent).map(({ path }) => [view.realPath(path), path]));
  const asListed = (path: string) => listed.find((rule) => view.realPath(rule.path) === view.realPath(path))?.path;
  const isNew = (path: string) => {
    const realPath = view.realPath(path);
    const first = met.get(realPath);
    if (first === undefined) met.set(realPath, path);
    else if (first !== path) ledger.skip(path, 'duplicate', { cause: first });
    const escapes = view.isFile(path) && !isInside(root, realPath);
    if (escapes) ledger.skip(path, 'link-outside', { cause: root });
    return first === undefined && !escapes;
  };
  for (const dir of chain(root, view.realPath(dirname(touch.path))).reverse()) {
    if (isInside(dir, cwd)) break;
    for (const path of NESTED_NAMES.flatMap((name) => findNamed(view, dir, name, ledger) ?? [])) {
      if (!isNew(path)) continue;
      sendNamed(context, namedFile(path, root, dirname(view.realPath(path))), 'target-in-directory', ledger);
    }
    for (const path of findRuleFiles(context, dir)) {
      const rule = isNew(path) ? readRule(context, path, ledger) : null;
      if (rule?.patterns) sendIfInScope(asListed(path) ?? path, rule.patterns, target, ledger);
      else if (rule) sendUnscoped(rule, ledger);
    }
  }
}

function whyNot(context: LoadContext, { root }: Places, gitRoot: string | null, path: string): Verdict {
  const { view, cwd, since } = context;
  const [folder, owner, kind] = /^(.*)\/(\.github\/instructions|\.claude\/rules)(?=\/)/i.exec(path) ?? [];
  const lowered = path.toLowerCase();
  const name = NESTED_NAMES.findLast((one) => lowered.endsWith(`/${one.toLowerCase()}`));
  const isClaudeRule = kind?.toLowerCase() === '.claude/rules';
  const isRule = kind !== undefined && (isClaudeRule ? lowered.endsWith('.md') : RULE_NAME.test(path));
  if (isRule && isClaudeRule && !since(CLAUDE_RULES_SINCE))
    return skipped('name-not-read', { since: CLAUDE_RULES_SINCE });
  if (!isRule && name === undefined) {
    const isMisplaced = RULE_NAME.test(path) || lowered.endsWith('/copilot-instructions.md');
    return skipped(isMisplaced ? 'place-not-searched' : 'name-not-read');
  }

  const dir = (isRule ? owner : path.slice(0, -(name ?? '').length - 1)) || '/';
  if (!isInside(root, dir)) {
    if (!isInside(dir, cwd)) return skipped('off-path');
    return gitRoot === null ? skipped('no-root') : skipped('above-root', { cause: child(root, '.git') });
  }
  if (!isRule || folder === undefined) return skipped('place-not-searched');
  if (kind !== kind.toLowerCase()) {
    return skipped('wrong-case', { cause: child(dir, kind.toLowerCase()) + path.slice(folder.length) });
  }
  return judgeRulePath(view, folder, path) ?? skipped('place-not-searched');
}
