import { isInstructionLike, isSettingsLike } from '../../briefing/names.js';
import { BriefedError } from '../../errors.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { readManifest } from '../../manifest/read.js';
import type { Manifest } from '../../manifest/types.js';
import { asBuffer } from '../../text/decode.js';
import { revisionWorkspace, trackableWorkspace } from '../../tree/portable.js';
import type { Workspace } from '../../tree/workspace.js';
import { blobIds, type Repository } from '../repository.js';
import { type Content, entryAt } from '../store/disk.js';
import type { Candidate, ReleaseTerms } from '../store/formats.js';
import { OWN_OUTPUT } from '../store/places.js';
import { describeCandidate } from './candidate.js';
import { contentIn } from './files.js';
import { withChanges } from './overlay.js';
import { termsOf } from './terms.js';

/** A working tree as a release sees it. */
export interface Checkout {
  repository: Repository;
  workspace: Workspace;
  manifest: Manifest;
  candidate: Candidate;
}

export async function openCheckout(repository: Repository): Promise<Checkout> {
  const tree = portableTree(repository);
  const manifest = await readManifest(tree);
  if (!manifest) {
    const remedy = entryAt(repository, MANIFEST_FILE)
      ? 'that git would track; take it out of .gitignore'
      : 'here; "briefed init" writes one';
    throw new BriefedError('no-manifest', `there is no ${MANIFEST_FILE} ${remedy}`);
  }
  return { repository, manifest, ...settle(repository, tree, termsOf(manifest), manifest.release_id) };
}

/** What git tracks or would track, or what a revision holds. */
export function wholeTree({ root }: Pick<Repository, 'root'>, revision?: string): Workspace {
  const prefetch = (path: string) =>
    path === MANIFEST_FILE || isInstructionLike(`/${path}`) || isSettingsLike(`/${path}`);
  return revision ? revisionWorkspace(root, revision, { prefetch }) : trackableWorkspace(root);
}

export function withoutOwnOutput(workspace: Workspace): Workspace {
  return withChanges(workspace, new Map(OWN_OUTPUT.map((path) => [path, null])));
}

export function portableTree(repository: Pick<Repository, 'root'>, revision?: string): Workspace {
  return withoutOwnOutput(wholeTree(repository, revision));
}

/** Describes the working tree with line ends as git stores them, so that a CRLF checkout is the same release. */
export function settle(
  repository: Repository,
  tree: Workspace,
  terms: ReleaseTerms,
  label: string | null = null,
): { workspace: Workspace; candidate: Candidate } {
  const candidate = describeCandidate(tree, terms, label);
  const withCrlf = candidate.files.flatMap(({ path }): [string, Content][] => {
    const content = contentIn(tree, path);
    return content?.kind === 'file' && asBuffer(content.bytes).includes('\r\n') ? [[path, content]] : [];
  });
  const paths = withCrlf.map(([path]) => path);
  const [stored, raw] = [blobIds(repository, paths), blobIds(repository, paths, true)];
  const converted = withCrlf
    .filter((_, index) => stored[index] !== raw[index])
    .map(([path, content]): [string, Content] => [path, { ...content, bytes: withLineFeeds(content.bytes) }]);
  if (converted.length === 0) return { workspace: tree, candidate };
  const workspace = withChanges(tree, new Map(converted));
  return { workspace, candidate: describeCandidate(workspace, terms, label) };
}

function withLineFeeds(bytes: Uint8Array): Uint8Array {
  return Buffer.from(asBuffer(bytes).toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
}
