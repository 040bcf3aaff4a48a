// Nested files arrive with a tool's result, so they depend on what the tools agree to touch.

import { skipped, type Verdict } from '../../briefing/ledger.js';
import { perObject } from '../../memo.js';
import { decodeUtf8 } from '../../text/decode.js';
import { compileIgnore } from '../../tree/gitignore.js';
import { basename, chain, child, dirname, isInside, relative, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { findUp, listRecursively } from '../../tree/walk.js';
import type { LoadContext, Touch } from '../model/loader.js';
import type { GeminiSettings } from './settings.js';

const MAX_READ_BYTES = 20 * 1024 * 1024;
const BLOCKED = /^(?:\.git|\.env|node_modules|gha-creds-.*\.json)$/i;
const BLOCKED_ENV_FILE = /^\.env\.(?!(?:example|sample|template|dist)$)/i;
/** A mention goes through the tool that reads many files, which leaves these out. */
const NOT_MENTIONABLE =
  /(?:^|\/)(?:(?:bower_components|\.svn|\.hg|\.vscode|\.idea|dist|build|coverage|__pycache__)(?:\/|$)|\.DS_Store$)|\.(?:bin|exe|dll|so|dylib|class|[jwt]ar|zip|gz|bz2|rar|7z|pak|rpa|docx?|xlsx?|pptx?|od[tsp]|py[co])$/i;

/** The directories from which a touch starts a search upward. */
export function touchedDirectories(context: LoadContext, settings: GeminiSettings, touch: Touch): string[] {
  const { view } = context;
  const { path, trigger, kind } = touch;
  if (trigger === 'shell' || !isInWorkspace(context, settings, path)) return [];
  const realPath = view.realPath(path);
  if (trigger === 'write') return kind === 'dir' ? [] : [dirname(realPath)];
  if (kind === 'missing') return [];
  if (trigger === 'read') {
    if (kind === 'dir') return view.list(path).length > 0 ? [path] : [];
    return view.size(path) > MAX_READ_BYTES ? [] : [dirname(realPath)];
  }

  // The mentioned path is used as a glob without being escaped, and its links are not resolved.
  if (/\[.+\]|\{.*,.*\}/.test(path)) return [];
  const readsDirectories = !context.seenIn('0.72.0');
  const files = kind === 'file' ? [path] : readsDirectories ? listRecursively(view, path, { followLinks: false }) : [];
  const firstName = `/${settings.names[0]}`.toLowerCase();
  const isTaken = (file: string) =>
    !file.toLowerCase().endsWith(firstName) &&
    !NOT_MENTIONABLE.test(relative(context.cwd, file)) &&
    isInWorkspace(context, settings, file);
  return [...new Set(files.filter(isTaken).map(dirname))];
}

function isInWorkspace({ view, seenIn }: LoadContext, { workspace }: GeminiSettings, path: string): boolean {
  const realPath = view.realPath(path);
  const top = workspace.find((dir) => isInside(dir, realPath));
  if (top === undefined || view.resolve(path).kind === 'loop') return false;
  const isBlocked = (name: string) => BLOCKED.test(name) || (seenIn('0.72.0') && BLOCKED_ENV_FILE.test(name));
  return !relative(top, realPath).split('/').some(isBlocked);
}

/** Why a read or a mention is refused for an ignore file, or null. A write is not. */
export function judgeIgnored(context: LoadContext, settings: GeminiSettings, touch: Touch): Verdict | null {
  const { view, cwd } = context;
  const { path, trigger, kind } = touch;
  if (trigger === 'write' || (trigger === 'read' && kind === 'dir')) return null;
  const asWritten = trigger === 'mention' || context.seenIn('0.72.0') ? [path] : [];
  const isResolved = trigger === 'read' || view.entryKind(path) === 'link';
  const usesGit = settings.respectGitIgnore && findUp(view, cwd, ['.git']) !== null;
  const ownFiles = [
    ...(settings.respectGeminiIgnore ? ['.geminiignore'] : []),
    ...settings.customIgnoreFiles.toReversed(),
  ];

  for (const candidate of [...asWritten, ...(isResolved ? [view.realPath(path)] : [])]) {
    if (!isInside(cwd, candidate)) continue;
    // Ignore files above the launch directory are not read.
    const gitFiles = (at: string) => [
      { file: child(cwd, '.git/info/exclude'), base: cwd },
      ...chain(cwd, dirname(at)).map((base) => ({ file: child(base, '.gitignore'), base })),
    ];
    const own = ownFiles.map((name) => ({ file: resolve(cwd, name), base: cwd }));
    // A mention asks each kind of file by itself, so `!` in .geminiignore cannot bring back what git ignores.
    const cause =
      findIgnoring(view, cwd, candidate, (at) => [...(usesGit ? gitFiles(at) : []), ...own]) ??
      (trigger === 'mention' && usesGit ? findIgnoring(view, cwd, candidate, gitFiles) : null);
    if (cause !== null) return skipped('excluded', { cause, setting: basename(cause) });
  }
  return null;
}

const compileFile = perObject((bytes: Uint8Array) => compileIgnore(decodeUtf8(bytes).replace(/^[ \t]+/gm, ''), true));

/** The ignore file that hides a path or a directory above it. Patterns ignore case, and the last file to match wins. */
function findIgnoring(
  view: FileView,
  top: string,
  path: string,
  filesFor: (at: string) => { file: string; base: string }[],
): string | null {
  for (const at of chain(top, path).slice(1)) {
    let cause: string | null = null;
    for (const { file, base } of filesFor(at)) {
      const bytes = view.read(file);
      if (!bytes) continue;
      const { ignored, unignored } = compileFile(bytes).test(relative(base, at) + (at === path ? '' : '/'));
      if (ignored || unignored) cause = ignored ? file : null;
    }
    if (cause !== null) return cause;
  }
  return null;
}
