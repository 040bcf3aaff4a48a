import { compareBriefings, type Difference } from '../../briefing/compare.js';
import { type ContextDifference, compareContext } from '../../briefing/compare-context.js';
import { pairUp } from '../../briefing/pairing.js';
import type { ClientChoice } from '../../clients/model/loader.js';
import { MANIFEST_SCHEMA } from '../../manifest/names.js';
import { parseManifest } from '../../manifest/parse.js';
import type { Manifest } from '../../manifest/types.js';
import { type Launch, type Launches, predictLaunches } from '../../project/launches.js';
import type { Project } from '../../project/project.js';
import type { Workspace } from '../../tree/workspace.js';
import { listContextRoles } from '../candidate/context.js';
import { listReleaseFiles, releaseProject } from '../candidate/files.js';
import { termsOf } from '../candidate/terms.js';
import type { ReleaseTerms } from '../store/formats.js';
import type { FileChange } from './changes.js';

/** The tree before a change or after it, with all that its instructions depend on. */
export interface AffectedSide extends Launches {
  manifest: Manifest;
  terms: ReleaseTerms;
  project: Project;
  files: Set<string>;
  /** The files of its skills, sub-agents, prompts and programs. */
  contextFiles: ReadonlyMap<string, unknown>;
}

/** `clients` count where the manifest pins none. */
export function openSide(
  workspace: Workspace,
  found: Manifest | null,
  clients: readonly ClientChoice[],
  earlier?: Launches,
): AffectedSide {
  const manifest = found ?? (parseManifest(`schema: ${MANIFEST_SCHEMA}`).manifest as Manifest);
  const terms = termsOf(manifest);
  const project = { ...releaseProject(workspace, terms), ...(terms.clients.length === 0 && { clients }) };
  const launches = predictLaunches(project, { earlier, touchesAll: true });
  return {
    ...launches,
    manifest,
    terms,
    project,
    files: new Set(listReleaseFiles(launches, terms)),
    contextFiles: listContextRoles(launches),
  };
}

/** Both names of a renamed file. */
export function pathsOf({ path, from }: FileChange): string[] {
  return from === null ? [path] : [path, from];
}

/** How each launch that both trees have is briefed differently. */
export function* compareLaunches(
  before: Launches,
  after: Launches,
): Generator<{ launch: Launch; difference: Difference | ContextDifference }> {
  const keyOf = ({ client, cwd, briefing }: Launch) =>
    `${client.loader.id}\0${cwd}\0${briefing.target}\0${briefing.state}`;
  // Of two launches in one place, the later accounts for more.
  for (const { before: old, after: launch } of pairUp(before.launches, after.launches, keyOf)) {
    if (!old || !launch || old.briefing === launch.briefing) continue;
    for (const difference of compareBriefings(old.briefing, launch.briefing, { awaited: () => true }))
      yield { launch, difference };
    for (const difference of compareContext(old.briefing, launch.briefing)) yield { launch, difference };
  }
}

/** The sides before a change and after it. */
export type Sides = readonly [before: AffectedSide, after: AffectedSide];
