import type { Briefing } from '../../briefing/types.js';
import { listInstructionFiles } from '../../clients/inventory.js';
import { governedDirectory } from '../../clients/names.js';
import { predict } from '../../predict/predict.js';
import { withLocalLinks } from '../../project/local-links.js';
import { hashJson, sha256 } from '../../text/hash.js';
import { contentIn } from '../../tree/overlay.js';
import { isInside } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { CANDIDATE_FORMAT, type Candidate, type Graph, type ReleaseFile, type ReleaseTerms } from '../store/formats.js';
import { listContextRoles } from './context.js';
import { listReleaseFiles, releaseLaunches, situationOf } from './files.js';
import { contextSettingsOf, readLoaderKeys } from './loader-keys.js';
import { choiceOf } from './terms.js';
import type { ReleaseTree } from './tree.js';

/** The release that a tree holds. It is a pure function of the files and the terms. */
export function describeCandidate(workspace: ReleaseTree, terms: ReleaseTerms, label: string | null = null): Candidate {
  const choices = terms.clients.map(choiceOf);
  const { localLinks = [] } = workspace;
  const trees = localLinks.length > 0 ? [workspace, withLocalLinks(workspace, localLinks)] : [workspace];
  const launches = trees.map((tree) => releaseLaunches(tree, terms));
  const instructions = new Set(launches.flatMap((each) => listReleaseFiles(each, terms)));
  const roles = new Map(launches.flatMap((each) => [...listContextRoles(each)]));
  const files = [...new Set([...instructions, ...roles.keys()])].sort().flatMap((path): ReleaseFile[] => {
    const content = contentIn(workspace, path);
    const role = instructions.has(path) ? undefined : roles.get(path);
    if (!content) return [];
    const { kind, bytes, executable = false } = content;
    return [{ path, kind, sha256: sha256(bytes), executable, ...(role && { context: role }) }];
  });
  const loaders = choices.map(({ loader }) => loader);
  const content = {
    terms,
    files,
    loader_keys: readLoaderKeys(workspace, loaders),
    context_keys: readLoaderKeys(workspace, loaders.map(contextSettingsOf)),
    graphs: resolveGraphs(workspace, terms),
  };
  const candidate_sha256 = identify(content);
  return {
    schema: CANDIDATE_FORMAT.id,
    release_id: `ri-${candidate_sha256.slice(0, 12)}`,
    candidate_sha256,
    label,
    ...content,
    ...(localLinks.length > 0 && { local_links: [...localLinks] }),
  };
}

/** The run bit is left out: no client reads it, and some disks make it up. */
export function identify({
  terms,
  files,
  loader_keys,
  context_keys = [],
  graphs,
}: Pick<Candidate, 'terms' | 'files' | 'loader_keys' | 'context_keys' | 'graphs'>): string {
  return hashJson({
    terms,
    files: files.map(({ path, kind, sha256 }) => [path, kind, sha256]),
    loader_keys,
    ...(context_keys.length > 0 && { context_keys }),
    graphs: graphs.map(({ class: id, briefing }) => [briefing.client, id, briefing.project_root, briefing.hashes]),
  });
}

function resolveGraphs(workspace: Workspace, terms: ReleaseTerms): Graph[] {
  return terms.clients.flatMap((pin) =>
    terms.execution_classes.map((one) => {
      const situation = situationOf(workspace, one);
      const account = listInstructionFiles(workspace).filter((path) => {
        const dir = governedDirectory(path, workspace.root);
        return isInside(dir, situation.cwd) || isInside(dir, situation.target ?? situation.cwd);
      });
      // The round trip makes the briefing equal to one that was stored.
      const briefing: Briefing = JSON.parse(JSON.stringify(predict(workspace, choiceOf(pin), situation, { account })));
      return { class: one.id, briefing };
    }),
  );
}
