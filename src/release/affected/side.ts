import type { Briefing } from '../../briefing/types.js';
import { clientsInUse } from '../../clients/in-use.js';
import type { ClientChoice } from '../../clients/model/loader.js';
import { MANIFEST_SCHEMA } from '../../manifest/names.js';
import { parseManifest } from '../../manifest/parse.js';
import type { Manifest } from '../../manifest/types.js';
import { isForeign } from '../../project/directories.js';
import { relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { listReleaseFiles, surveyClient } from '../candidate/files.js';
import { choiceOf, termsOf } from '../candidate/terms.js';
import type { ReleaseTerms } from '../store/formats.js';
import type { FileChange } from './changes.js';
import type { AffectedKind, AffectedReason } from './reason.js';

export function reasonFor(
  { path, change, from }: FileChange,
  kind: AffectedKind,
  detail: string | null = null,
): AffectedReason {
  return { path, kind, change, from, detail };
}

/** The tree before a change or after it, with all that its instructions depend on. */
export interface AffectedSide {
  workspace: Workspace;
  manifest: Manifest;
  terms: ReleaseTerms;
  choices: ClientChoice[];
  briefings: Briefing[];
  files: Set<string>;
}

/** Without pins, the clients are those that either tree evidently uses. */
export function openSide(workspace: Workspace, found: Manifest | null, trees: readonly Workspace[]): AffectedSide {
  const manifest = found ?? (parseManifest(`schema: ${MANIFEST_SCHEMA}`).manifest as Manifest);
  const terms = termsOf(manifest);
  const inUse = () =>
    new Set(trees.flatMap((tree) => clientsInUse(tree, (path) => !isForeign(relative(tree.root, path)))));
  const pins =
    terms.clients.length > 0
      ? terms.clients
      : termsOf({
          ...manifest,
          clients: Object.fromEntries([...inUse()].map(({ id }) => [id, { settings: {}, imports: [] }])),
        }).clients;
  const choices = pins.map(choiceOf);
  const briefings = choices.flatMap((choice) => surveyClient(workspace, choice, terms.execution_classes));
  return { workspace, manifest, terms, choices, briefings, files: new Set(listReleaseFiles(workspace, briefings)) };
}

/** Both names of a renamed file. */
export function pathsOf({ path, from }: FileChange): string[] {
  return from === null ? [path] : [path, from];
}

export function launchKey({ client, cwd, target }: Briefing): string {
  return `${client} in ${cwd}${target ? ` reading ${target}` : ''}`;
}
