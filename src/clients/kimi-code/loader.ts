// The real client shows these rules on the layouts in test/data/measured/kimi-code.jsonl.
import type { Ledger, Verdict } from '../../briefing/ledger.js';
import { isBlank } from '../../text/decode.js';
import { ancestors, chain, child, dirname, relative } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { resolveWithHome } from '../model/imports.js';
import type { LoadContext, Loader, Touch } from '../model/loader.js';
import { isUsable, judgeName, judgePlace, pickFirst, readText } from '../model/parts.js';
import { governedDirectory } from '../names.js';
import { offerContext } from './context.js';
import { kimiCodeFacts, NAMES, OWN_FILE } from './facts.js';

export const kimiCodeLoader: Loader = {
  ...kimiCodeFacts,
  launch(context, ledger) {
    const { view, cwd, home } = context;
    const userDir = findUserDir(context);
    const root = findRoot(view, cwd);
    ledger.projectRoot = root;
    const personal = [
      userDir && pickWithText(view, userDir, ['AGENTS.md'], ledger),
      home && pickWithText(view, child(home, '.agents'), NAMES, ledger),
    ].flatMap((path) => path ?? []);
    const sent = new Set([...personal, ...findFiles(view, cwd, ledger)]);
    const { entries, omission } = offerContext(context, userDir);
    for (const path of sent) {
      if (omission) ledger.record(path, omission);
      else ledger.send(path, personal.includes(path) ? 'user-file' : 'discovered');
    }
    ledger.context.push(...entries);
    return {
      touch: (touch, lazy) => nameNestedFiles(view, touch, sent, lazy),
      whyNot: (path) =>
        judgeName(path, [...NAMES, OWN_FILE]) ??
        judgePlace(
          path,
          cwd,
          root && child(root, '.git'),
          path.endsWith(OWN_FILE) ? dirname(dirname(path)) : undefined,
        ),
    };
  },
};

function findUserDir(context: LoadContext): string | null {
  const { env, home, cwd } = context;
  return env.KIMI_CODE_HOME ? resolveWithHome(context, cwd, env.KIMI_CODE_HOME) : home && child(home, '.kimi-code');
}

/** Any folder named `.git` marks the root, and so does a file that points to one. */
function findRoot(view: FileView, from: string): string | null {
  const isMarker = (path: string) => view.isDir(path) || /^\s*gitdir:[ \t]*\S/.test(readText(view, path));
  return ancestors(from).find((dir) => isMarker(child(dir, '.git'))) ?? null;
}

/** From the root down to a directory. */
function findFiles(view: FileView, to: string, ledger: Ledger): string[] {
  return chain(findRoot(view, to) ?? to, to).flatMap((dir) =>
    [[OWN_FILE], NAMES].flatMap((names) => pickWithText(view, dir, names, ledger) ?? []),
  );
}

function pickWithText(view: FileView, dir: string, names: readonly string[], ledger: Ledger): string | null {
  return pickFirst(view, dir, names, ledger, (path) => {
    if (!isUsable(view, path, ledger)) return false;
    if (isBlank(view.bytes(path))) ledger.skip(path, 'empty');
    return !isBlank(view.bytes(path));
  });
}

/** The text of a nested file is never sent. Its path is, after a file tool or a command that lists a directory. */
function nameNestedFiles(view: FileView, touch: Touch, sent: ReadonlySet<string>, ledger: Ledger): void {
  const { path: target, trigger, kind, isTrial } = touch;
  if (trigger === 'mention' || (trigger === 'shell' && kind !== 'dir')) return;
  const dir = ancestors(kind === 'dir' ? target : dirname(target)).find((one) => view.isDir(one)) ?? '/';
  for (const path of findFiles(view, dir, ledger).filter((one) => !sent.has(one) && one !== target))
    ledger.record(
      path,
      isTrial ? awaitingTouch(path, findRoot(view, dir) ?? dir) : { status: 'listed', reason: 'on-request' },
    );
}

function awaitingTouch(path: string, root: string): Verdict {
  const scope = `${relative(root, governedDirectory(path, root))}/**`;
  return { status: 'conditional', reason: 'on-request', scope, triggers: ['read', 'write'] };
}
