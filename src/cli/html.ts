// `--format html`: each command's result, joined with the map of the repository. Commands import this lazily.

import { type CheckResult, check } from '../api/check.js';
import type { DiffResult } from '../api/diff.js';
import { type MapOptions, mapRepository } from '../api/map.js';
import type { ProbeResult } from '../api/probe.js';
import type { ReleaseDiffResult } from '../api/release/diff.js';
import { BriefedError } from '../errors.js';
import { readNamedEvidence } from '../release/map-evidence.js';
import type { CheckView } from '../report/check/summary.js';
import { checkPage, diffPage, explainPage, probePage, releaseDiffPage } from '../report/html/pages.js';
import { toNativePath } from '../tree/paths.js';
import { openWorkingTree } from '../tree/workspace.js';
import { complain } from './complain.js';

export async function explainHtml(options: MapOptions): Promise<string> {
  const { client, showPrivate, dir = '.' } = options;
  // The check comes first, so that its launches are gone before the map is built. A client that is only shown, and
  // that the team does not use, has no findings.
  const checked = check({ dir: toNativePath(openWorkingTree(dir).workspace.root), client, showPrivate });
  await Promise.allSettled([checked]);
  return explainPage(await mapRepository(options), await checked.catch(unlessRefused));
}

export async function checkHtml(result: CheckResult, options: MapOptions, view: CheckView): Promise<string> {
  const revision = result.base === null ? undefined : null;
  return checkPage(
    result,
    await mapRepository({ ...options, client: spellClients(result.clients), revision, fillsSparse: true }),
    view,
  );
}

export async function probeHtml(result: ProbeResult, options: MapOptions): Promise<string> {
  const { probes } = result;
  return probePage(result, await mapRepository({ ...options, client: spellClients(probes), probes }));
}

export async function diffHtml(result: DiffResult, dir: string): Promise<string> {
  const client = result.clients.map(({ after }) => after);
  const mapped =
    client.length > 0 ? mapRepository({ dir, client, revision: result.after.commit }).catch(unlessRefused) : null;
  return diffPage(result, await mapped);
}

/** Only the candidate has its files in the working tree. Of any other release, the evidence is shown if it is here. */
export async function releaseDiffHtml(result: ReleaseDiffResult): Promise<string> {
  const { root, to } = result;
  const map = to.kind === 'candidate' ? await mapRepository({ dir: root, revision: null }) : null;
  const stored = async () => (to.bundle_sha256 === null ? null : readNamedEvidence(root, to.bundle_sha256, null));
  return releaseDiffPage(result, map, map?.evidence ?? (await stored().catch(unlessRefused)));
}

function spellClients(clients: readonly { client: string; version: string }[]): string[] | undefined {
  return clients.length > 0 ? clients.map(({ client, version }) => `${client}@${version}`) : undefined;
}

/** The command has answered. A part of the page that cannot be made is left out, and stderr says why. */
function unlessRefused(error: unknown): null {
  if (!(error instanceof BriefedError)) throw error;
  complain(`a part of the page is left out: ${error.message}`);
  return null;
}
