// From https://ampcode.com/manual#AGENTS.md. It names no limit on size or on the depth of mentions.

import { type Ledger, skipped } from '../../briefing/ledger.js';
import { frontmatterFields } from '../../text/frontmatter.js';
import { isTameGlob } from '../../text/globs.js';
import { stringsOf } from '../../text/structured.js';
import { picomatch } from '../../text/vendor.js';
import { ancestors, child, dirname, isInside, relative, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { walkTree } from '../../tree/walk.js';
import {
  enteredBy,
  findMentions,
  isPlainFile,
  judgeDocumentedName,
  openProject,
  sendAfter,
  undocumented,
} from '../documented/parts.js';
import { awaitingScope, frontmatterOf, type ScopedRule, sendIfMatching } from '../documented/scopes.js';
import { offerDocumentedSkills } from '../documented/skills.js';
import { expandImports, type ImportReference, refuseUnusable, resolveWithHome } from '../model/imports.js';
import type { LoadContext, Loader, Touch } from '../model/loader.js';
import { judgePlace } from '../model/parts.js';
import { ampFacts, NAMES } from './facts.js';

export const ampLoader: Loader = {
  ...ampFacts,
  launch(context, ledger) {
    const { view, cwd, home } = context;
    const root = openProject(context, ledger);
    const waiting: ScopedRule[] = [];
    if (home !== null) {
      const own = ['/etc/ampcode/AGENTS.md', child(home, '.config/AGENTS.md'), child(home, '.config/amp/AGENTS.md')];
      for (const path of own.filter((one) => isPlainFile(view, one, ledger))) {
        if (ledger.send(path, 'user-file')) waiting.push(...sendMentioned(context, root, path, ledger));
      }
    }
    // The git root is no boundary. The home directory is.
    const top = home !== null && isInside(home, cwd) ? home : '/';
    for (const dir of ancestors(cwd)
      .filter((one) => isInside(top, one))
      .reverse()) {
      const path = pick(view, dir, ledger);
      if (path === null || !ledger.send(path, path.endsWith('/AGENTS.md') ? 'discovered' : 'fallback')) continue;
      waiting.push(...sendMentioned(context, root, path, ledger));
    }
    return {
      ...offerDocumentedSkills(context, ampFacts, root, ledger),
      touch(touch, lazy) {
        const rules = [...waiting];
        for (const dir of enteredBy(touch, cwd, cwd)) {
          const path = pick(view, dir, lazy);
          if (path === null || !sendAfter(touch, ['read'], path, 'target-in-directory', lazy)) continue;
          rules.push(...sendMentioned(context, root, path, lazy));
        }
        sendMatching(context, root, rules, touch, lazy);
      },
      whyNot: (path) => judgeDocumentedName(path, NAMES) ?? judgePlace(path, cwd),
    };
  },
};

/** AGENT.md or CLAUDE.md stands in for a missing AGENTS.md. Which of the two wins is not said. */
function pick(view: FileView, dir: string, ledger: Ledger): string | null {
  const [first, ...others] = NAMES.map((name) => child(dir, name)).filter((path) => view.isFile(path));
  if (first === undefined) return null;
  if (others.length > 0 && !first.endsWith('/AGENTS.md')) {
    for (const path of [first, ...others]) ledger.record(path, undocumented());
    return null;
  }
  for (const path of others) ledger.skip(path, 'shadowed', { cause: first });
  return isPlainFile(view, first, ledger) ? first : null;
}

/** Sends the files that `path` mentions. Those with `globs` wait for a matching read, and are returned. */
function sendMentioned(context: LoadContext, root: string, path: string, ledger: Ledger): ScopedRule[] {
  const { view } = context;
  const waiting: ScopedRule[] = [];
  const find = (from: string): ImportReference[] =>
    findMentions(view, from).flatMap((mention) =>
      expand(view, resolveWithHome(context, dirname(from), mention.written)).map((to) => ({ ...mention, to })),
    );
  const refuse = ({ to }: ImportReference, stack: readonly string[]) => {
    const unusable = refuseUnusable(context, to);
    if (unusable) return unusable;
    const earlier = ledger.sentAs(to);
    if (earlier !== undefined)
      return skipped(stack.includes(earlier) ? 'import-cycle' : 'duplicate', { cause: earlier });
    const frontmatter = frontmatterOf(view, to);
    const written = stringsOf(frontmatter && frontmatterFields(frontmatter)?.globs);
    if (written.length === 0) return null;
    const globs = written.map((glob) =>
      /^\.\.?\//.test(glob) ? relative(root, resolve(dirname(to), glob)) : `**/${glob.replace(/^\*\*\//, '')}`,
    );
    waiting.push({ path: to, globs });
    return awaitingScope({ path: to, globs }, ['read']);
  };
  expandImports(path, { find, refuse }, ledger);
  return waiting;
}

function sendMatching(context: LoadContext, root: string, rules: ScopedRule[], touch: Touch, ledger: Ledger): void {
  for (const rule of rules) {
    if (ledger.sentAs(rule.path) !== undefined) continue;
    if (!sendIfMatching(rule, [[relative(root, touch.path)]], touch, ['read'], ledger)) continue;
    rules.push(...sendMentioned(context, root, rule.path, ledger));
  }
}

/** A mention may be a glob. One that starts at the top of the disk is not followed. */
function expand(view: FileView, pattern: string): string[] {
  const wildcard = pattern.indexOf('*');
  if (wildcard < 0 || !isTameGlob(pattern)) return [pattern];
  const base = dirname(pattern.slice(0, wildcard + 1));
  if (base === '/') return [pattern];
  const matches = picomatch()(pattern.slice(base.length + 1));
  const realBase = view.realPath(base);
  const names = view.isDir(base) ? walkTree(view, realBase).map((path) => relative(realBase, path)) : [];
  return names.filter((name) => matches(name)).map((name) => child(base, name));
}
