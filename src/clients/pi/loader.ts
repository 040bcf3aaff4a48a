// The real client shows these rules on the layouts in test/data/measured/pi.jsonl.
import { Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { followPointer } from '../../tree/checkout.js';
import { ancestors, basename, child, dirname, isInside } from '../../tree/paths.js';
import { findUp } from '../../tree/walk.js';
import { resolveWithHome } from '../model/imports.js';
import type { LoadContext, Loader } from '../model/loader.js';
import { isUsableUnchecked, judgeName, judgePlace, pickFirst } from '../model/parts.js';
import { NAMES, piFacts } from './facts.js';
import { offerSkills } from './skills.js';

/** The first replaces pi's own system prompt, and the second is added to it. */
const PROMPT_NAMES = ['SYSTEM.md', 'APPEND_SYSTEM.md'];
/** Up to 1.9.1, two links to one file send it twice. */
const DEDUPLICATES_LINKS = '1.10.0';

export const piLoader: Loader = {
  ...piFacts,
  launch(context, ledger) {
    const { cwd, declared } = context;
    const userDir = findUserDir(context);
    const origin = declared.no_context_files === undefined ? 'default' : 'manifest';
    const isOff = ledger.setting('no_context_files', declared.no_context_files === true, origin);
    for (const name of PROMPT_NAMES) loadPromptFile(context, name, userDir, ledger);
    if (!isOff) loadContextFiles(context, userDir, ledger);
    ledger.context.push(...offerSkills(context, userDir));
    return { whyNot: (path) => explainAbsence(path, cwd, isOff) };
  },
};

function findUserDir(context: LoadContext): string | null {
  const { env, home, cwd } = context;
  if (env.PI_CODING_AGENT_DIR) return resolveWithHome(context, cwd, env.PI_CODING_AGENT_DIR);
  return home && child(home, '.pi/agent');
}

/** The project's file hides the user's by its mere presence. It is looked for in the launch directory alone. */
function loadPromptFile({ view, cwd, trusted }: LoadContext, name: string, userDir: string | null, ledger: Ledger) {
  const project = child(cwd, `.pi/${name}`);
  const user = userDir && child(userDir, name);
  if (view.exists(project) && trusted) {
    if (isUsableUnchecked(view, project, ledger)) ledger.send(project, 'discovered');
    if (user && view.exists(user)) ledger.skip(user, 'shadowed', { cause: project });
    return;
  }
  if (view.exists(project)) ledger.skip(project, 'untrusted');
  if (user && isUsableUnchecked(view, user, ledger)) ledger.send(user, 'user-file');
}

/** The walk ends only at `/`, and trust plays no part in it. */
function loadContextFiles(context: LoadContext, userDir: string | null, ledger: Ledger): void {
  const { view, cwd, since } = context;
  const identity = (path: string) => (since(DEDUPLICATES_LINKS) ? view.realPath(path) : path);
  const user = userDir && pickFirst(view, userDir, NAMES, ledger);
  const taken = new Map(user ? [[identity(user), user]] : []);
  if (user) ledger.send(user, 'user-file');

  const replaced = findReplacedByWorktree(context);
  const files: string[] = [];
  // Of two names for one file, the one nearer to the launch is kept, and with it its place in the prompt.
  for (const dir of ancestors(cwd)) {
    const path = pickFirst(view, dir, NAMES, ledger);
    if (!path) continue;
    const twin = taken.get(identity(path));
    if (path === replaced?.path) ledger.skip(path, 'worktree-owner', { cause: replaced.by });
    else if (twin) ledger.skip(path, 'duplicate', { cause: twin });
    else {
      taken.set(identity(path), path);
      files.unshift(path);
    }
  }
  for (const path of files) {
    if (basename(path).startsWith('AGENTS')) ledger.send(path, 'discovered');
    else ledger.send(path, 'fallback', { cause: child(dirname(path), 'AGENTS.md') });
  }
}

/** A worktree inside its main checkout replaces that checkout's file, but only one with the same name as its own. */
function findReplacedByWorktree({ view, cwd }: LoadContext): { path: string; by: string } | null {
  const root = findUp(view, cwd, ['.git']);
  const gitDir = root && followPointer(view, child(root, '.git'), root, 'gitdir: ');
  if (!root || !gitDir || !view.exists(child(gitDir, 'HEAD'))) return null;
  const commonDir = followPointer(view, child(gitDir, 'commondir'), gitDir, '') ?? gitDir;
  const owner = dirname(commonDir);
  if (owner === root || !isInside(owner, root) || view.realPath(child(owner, '.git')) !== commonDir) return null;
  const by = pickFirst(view, root, NAMES, new Ledger(view));
  return by ? { path: child(owner, basename(by)), by } : null;
}

function explainAbsence(path: string, cwd: string, isOff: boolean): Verdict {
  if (PROMPT_NAMES.some((name) => path.endsWith(`/.pi/${name}`)))
    return judgePlace(path, cwd, undefined, dirname(dirname(path)));
  const byName = judgeName(path, [...NAMES, ...PROMPT_NAMES.map((name) => `.pi/${name}`)]);
  return byName ?? (isOff ? skipped('excluded', { setting: '--no-context-files' }) : judgePlace(path, cwd));
}
