import { applyEdits, type Edit } from '../../diagnosis/remedy/edits.js';
import { readDocument } from '../../diagnosis/source-text.js';
import { groupBy } from '../../memo.js';
import { isIgnored } from '../../tree/gitignore.js';
import { type Content, contentIn } from '../../tree/overlay.js';
import { child, dirname, isInside, relative } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import type { Workspace } from '../../tree/workspace.js';
import { findReferrer } from './referrers.js';

/** A notice about the file itself. "Do not edit generated files" is an ordinary instruction. */
const GENERATED =
  /@generated\b|<!--[^>]{0,200}?(?:\b(?:auto-?)?generated\b|\bdo not edit\b)|\bthis file (?:is|was|has been) (?:auto\w*[- ]?)?generated\b|^[#>*\s]*(?:auto-?)?generated (?:by|from)\b/im;

/** What happens to one file. Paths are absolute. */
export interface RepairedFile {
  /** Null for a new file. */
  from: string | null;
  to: string;
  /** Null when the content stays. */
  content: Content | null;
}

/** Turns edits, whose paths are relative to the root, into changes of files. A string says why that cannot be done. */
export function resolveEdits(workspace: Workspace, edits: readonly Edit[]): RepairedFile[] | string {
  const { view, root } = workspace;
  const changes = new Map<string, RepairedFile>();
  for (const [name, own] of groupBy(edits, ({ path }) => path)) {
    const path = child(root, name);
    const renamed = own.find((edit) => edit.kind === 'rename')?.to;
    const isNew = own.some(({ kind }) => kind === 'create' || kind === 'link');
    const rewrites = own.filter(({ kind }) => kind !== 'rename');
    const isEdited = !isNew && rewrites.length > 0;
    const to = renamed === undefined ? path : child(root, renamed);
    if (name.startsWith('../') || !isInside(root, view.realPath(dirname(to))))
      return `${name} lies outside the repository`;
    if (view.realPath(dirname(path)) !== dirname(path) || (isEdited && view.entryKind(path) === 'link')) {
      return `${name} is reached through a symbolic link, and a write would change ${relative(root, view.realPath(path))}`;
    }
    if (changes.has(to)) return `another repair also writes ${relative(root, to)}`;
    const holder = isNew || to !== path ? findHolder(view, to, path) : undefined;
    if (holder === to) return `${relative(root, to)} is taken`;
    if (holder) return `${relative(root, holder)} differs from ${relative(root, to)} only in case; rename it first`;
    if (to !== path && !contentIn(workspace, name)) return `${name} cannot be read`;
    const referrer = to === path ? undefined : findReferrer(workspace, path);
    if (referrer)
      return `${relative(root, referrer)} links to ${name}; if that is an instruction file, rename it and its links by hand`;
    if (isEdited && GENERATED.test(readDocument(workspace, path).slice(0, 600))) {
      return `${name} is generated, so its source needs the change`;
    }
    const content = rewrites.length > 0 ? applyEdits(contentIn(workspace, name), rewrites) : null;
    if (isNew && !content) return `another repair also writes ${name}`;
    if (isEdited && !content) return `the text to replace in ${name} is not where it was found`;
    if (isNew && isIgnored(view, root, to)) return `git ignores ${name}, so only this checkout would have it`;
    changes.set(to, { from: isNew ? null : path, to, content });
  }
  return [...changes.values()];
}

/** Two names that differ only in case cannot both be checked out on every disk. */
function findHolder(view: FileView, path: string, leaving: string): string | undefined {
  const dir = dirname(path);
  return view
    .list(dir)
    .map(({ name }) => child(dir, name))
    .find((held) => held.toLowerCase() === path.toLowerCase() && (held !== leaving || leaving === path));
}

/** The changes as the contents of paths from the root. */
export function toContents(workspace: Workspace, changes: readonly RepairedFile[]): Map<string, Content | null> {
  const { root } = workspace;
  const left = changes.flatMap(({ from }) => (from === null ? [] : [[relative(root, from), null] as const]));
  const arrived = changes.map(({ from, to, content }): [string, Content | null] => [
    relative(root, to),
    content ?? contentIn(workspace, relative(root, from ?? to)),
  ]);
  return new Map([...left, ...arrived]);
}
