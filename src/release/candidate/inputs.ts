// What the loader models consulted to resolve a candidate. They are pure, so while all of it stands, the briefed that
// made a release would still resolve the same one.
import { sha256 } from '../../text/hash.js';
import { ancestors, child, isInside, relative } from '../../tree/paths.js';
import { followLinks } from '../../tree/walk.js';
import type { Workspace } from '../../tree/workspace.js';
import type { LoaderInput, ReleaseTerms } from '../store/formats.js';
import { describeCandidate } from './candidate.js';

/** Sorted. What was looked for and not found is left out, and so are the candidate's own files. */
export function traceInputs(workspace: Workspace, terms: ReleaseTerms): LoaderInput[] {
  const { view, root } = workspace;
  const [{ files }, reads] = view.record(() => describeCandidate(workspace, terms));
  const sets = new Set([reads]);
  const [looked, read] = [new Set<string>(), new Set<string>()];
  for (const set of sets) {
    for (const part of set.parts) sets.add(part);
    for (const path of set.looked) looked.add(path);
    for (const path of set.read) read.add(view.realPath(path));
  }
  const found = new Set([...looked].flatMap((path) => [...followLinks(view, path), ...ancestors(view.realPath(path))]));
  const own = new Set(files.map(({ path }) => child(root, path)));
  return [...found]
    .filter((path) => path !== root && isInside(root, path) && !isInside(child(root, '.git'), path) && !own.has(path))
    .filter((path) => view.entryKind(path) !== 'missing')
    .sort()
    .map((path) => inputAt(workspace, relative(root, path), read.has(path)));
}

/** Whether a tree holds at a path what it held when that was recorded. */
export function stillHolds(workspace: Workspace, { path, kind, sha256: digest }: LoaderInput): boolean {
  const now = inputAt(workspace, path, digest !== null);
  return now.kind === kind && now.sha256 === digest;
}

function inputAt({ view, root }: Workspace, path: string, isRead: boolean): LoaderInput {
  const absolute = child(root, path);
  const target = view.readLink(absolute);
  const digest = target !== null ? sha256(target) : isRead ? view.digest(absolute) : null;
  return { path, kind: view.entryKind(absolute), sha256: digest };
}
