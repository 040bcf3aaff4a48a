// What the loader models consulted to resolve a candidate. They are pure, so while all of it stands, the briefed that
// made a release would still resolve the same one.
import { sha256 } from '../../text/hash.js';
import { child, isInside, relative } from '../../tree/paths.js';
import { MISSING, type Store } from '../../tree/store.js';
import { FileView } from '../../tree/view.js';
import type { Workspace } from '../../tree/workspace.js';
import type { LoaderInput, ReleaseTerms } from '../store/formats.js';
import { describeCandidate } from './candidate.js';

/** Sorted. What was looked for and not found is left out, and so are the candidate's own files. */
export function traceInputs(workspace: Workspace, terms: ReleaseTerms): LoaderInput[] {
  const { view, root } = workspace;
  const [found, read] = [new Set<string>(), new Set<string>()];
  const store: Store = {
    entry(path) {
      const kind = view.entryKind(path);
      if (kind === 'missing') return MISSING;
      found.add(path);
      return {
        kind,
        executable: view.isExecutable(path),
        get size() {
          read.add(path);
          return view.size(path);
        },
      };
    },
    list: (dir) => [...view.scan(dir)],
    readLink: (path) => view.readLink(path) ?? '',
    read(path, limit, offset) {
      read.add(path);
      return view.readPart(path, limit, offset);
    },
  };
  const { files } = describeCandidate({ ...workspace, view: new FileView(store) }, terms);
  const own = new Set(files.map(({ path }) => child(root, path)));
  return [...found]
    .filter((path) => path !== root && isInside(root, path) && !isInside(child(root, '.git'), path) && !own.has(path))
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
