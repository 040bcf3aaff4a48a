import { isUsuallyRead, listInstructionFiles } from '../clients/inventory.js';
import { parseClient } from '../clients/select.js';
import { BriefedError } from '../errors.js';
import { pinsOf, readManifest } from '../manifest/read.js';
import { mapLaunches } from '../map/launches.js';
import type { RepositoryMap } from '../map/types.js';
import { basisOf } from '../predict/predict.js';
import type { Probe } from '../probe/verdict.js';
import { defineProject } from '../project/project.js';
import { openSituation, type SituationOptions } from '../project/situation.js';
import { openPortable } from '../project/trees.js';
import { findCurrentEvidence, readNamedEvidence } from '../release/map-evidence.js';
import { ancestors, relative, resolve, toNativePath } from '../tree/paths.js';
import { fillSparse } from '../tree/sparse.js';

export type * from '../map/types.js';

export interface MapOptions extends SituationOptions {
  /** Count the user's own instruction files, settings and environment too. */
  home?: boolean;
  /** Runs of the real clients in `dir`. They take the place of the predictions there. */
  probes?: readonly Probe[];
  /** Map this revision, or with null the working tree as git would track it. By default, the disk as it is. */
  revision?: string | null;
  /** The folder of a contract run or a release bundle. By default, the bundle for the present content, if any. */
  evidence?: string;
  /** Read what a sparse checkout leaves out from git, as `check` does. */
  fillsSparse?: boolean;
  /** Keep the text of files that git would not track. */
  showPrivate?: boolean;
}

/** Predicts every client in every launch directory that can differ. It is what the HTML report draws. */
export async function mapRepository(options: MapOptions = {}): Promise<RepositoryMap> {
  const { revision } = options;
  const opened = await openSituation(options);
  const checkout = opened.workspace.root;
  const onDisk = options.fillsSparse ? fillSparse(opened.workspace, isUsuallyRead) : opened.workspace;
  const workspace = revision === undefined ? onDisk : openPortable(opened.workspace, revision);
  const { root, view } = workspace;
  const manifest = await readManifest(workspace);
  const choices = opened.choices.map(({ loader, version }) => parseClient(`${loader.id}@${version}`, pinsOf(manifest)));
  const here = (path: string) => resolve(root, relative(checkout, path));
  const asked = ancestors(here(opened.situation.cwd)).find((dir) => view.isDir(dir)) ?? root;
  const target = opened.situation.target && here(opened.situation.target);

  const project = defineProject(workspace, manifest, { clients: choices });
  const parts = mapLaunches(project, { ...opened.situation, cwd: asked, target }, options);

  const nativeRoot = toNativePath(checkout);
  const named = options.evidence === undefined ? null : readNamedEvidence(nativeRoot, options.evidence, manifest);
  if (options.evidence !== undefined && !named) {
    throw new BriefedError(
      'no-evidence',
      `${options.evidence} holds no trials; name the --out folder of "briefed contract run"`,
    );
  }
  return {
    root: nativeRoot,
    cwd: relative(root, asked),
    target: target && relative(root, target),
    trusted: opened.situation.trusted ?? true,
    clients: choices.map((choice) => {
      const { id, order, imports } = choice.loader;
      return { client: id, version: choice.version, basis: basisOf(choice), order, imports };
    }),
    files: listInstructionFiles(workspace).length,
    ...parts,
    evidence: named ?? (manifest && !revision ? await findCurrentEvidence(nativeRoot, manifest) : null),
  };
}
