import { dirname, resolve } from 'node:path';
import { isUsuallyRead } from '../clients/inventory.js';
import { findLoader } from '../clients/select.js';
import { readEvidence, resultsOf } from '../contract/evidence/read.js';
import { ALLOWLIST_FORMAT, buildAllowlist, readAllowlist } from '../contract/gate/allowlist.js';
import { listRequiredClients } from '../contract/gate/coverage.js';
import { evaluateGate } from '../contract/gate/evaluate.js';
import type { GateVerdict } from '../contract/gate/verdict.js';
import { misuse } from '../errors.js';
import type { Policy } from '../manifest/contract-types.js';
import { MANIFEST_FILE } from '../manifest/names.js';
import { policyOf } from '../manifest/policy.js';
import { readManifest } from '../manifest/read.js';
import type { Manifest } from '../manifest/types.js';
import { ALLOWLIST_FILE } from '../project/own-output.js';
import { requireReplaceable } from '../storage/out-folder.js';
import { toJson, writeWholeFile } from '../storage/write.js';
import { listOf } from '../text/words.js';
import { child, toNativePath } from '../tree/paths.js';
import { fillSparse } from '../tree/sparse.js';
import { openWorkingTree, type Workspace } from '../tree/workspace.js';

export interface GateOptions {
  /** The folder that `contract run` or `contract merge` wrote. */
  evidence: string;
  /** A directory of the repository whose manifest says what must have been tested, and holds the policy. By default, the current one. */
  dir?: string;
  /** Require the trials of only these clients or adapters. By default, those of every pinned client. */
  client?: string | readonly string[];
  /** A YAML or JSON file to use in place of the manifest's policy. */
  policy?: string;
  /** A file of approved digests. By default the one that the policy names, else the last promotion's. */
  allowlist?: string;
  /** Approve this evidence's digests: compare with no allowlist, and if the gate passes, write them to this file. */
  writeAllowlist?: string;
}

export interface GateResult extends GateVerdict {
  schema: 'briefed/gate/v1';
  evidence: string;
  /** The file that holds the policy. Null for the default, which requires everything. */
  policy: string | null;
  allowlist: string | null;
  written_allowlist: string | null;
}

/** Says whether a run's evidence is enough to promote, and gives every reason why not. */
export async function gate(options: GateOptions): Promise<GateResult> {
  const workspace = fillSparse(openWorkingTree(options.dir ?? '.').workspace, isUsuallyRead);
  if (options.writeAllowlist !== undefined)
    requireReplaceable(options.writeAllowlist, ALLOWLIST_FORMAT.id, '--write-allowlist');
  const manifest = await readManifest(workspace);
  const { policy, file } = await findPolicy(options, workspace, manifest);
  const promoted = child(workspace.root, ALLOWLIST_FILE);
  const named =
    options.allowlist ??
    (policy.allowlist && resolve(dirname(file ?? '.'), policy.allowlist)) ??
    (workspace.view.entryKind(promoted) === 'missing' ? null : toNativePath(promoted));
  const allowlist = options.writeAllowlist === undefined && named ? resolve(named) : null;
  const evidence = readEvidence(options.evidence);
  const only = options.client === undefined ? undefined : readClientIds(options.client);
  const today = manifest && { manifest, workspace, only };
  const verdict = evaluateGate(evidence, policy, allowlist ? readAllowlist(allowlist, workspace) : null, today);
  const unjudged = manifest && only ? listRequiredClients(manifest).filter((id) => !only.includes(id)) : [];
  if (unjudged.length > 0) verdict.notes.push(`This says nothing of ${listOf(unjudged)}, which the manifest pins too.`);
  if (!manifest)
    verdict.notes.push(`There is no ${MANIFEST_FILE} here, so the evidence was not compared with a repository.`);
  const written =
    options.writeAllowlist !== undefined && verdict.status === 'pass' ? resolve(options.writeAllowlist) : null;
  if (written) writeWholeFile(written, toJson(buildAllowlist(resultsOf(evidence))));
  return {
    schema: 'briefed/gate/v1',
    evidence: resolve(options.evidence),
    policy: file,
    allowlist,
    written_allowlist: written,
    ...verdict,
  };
}

/** A name that is no client's is an adapter's. */
function readClientIds(asked: string | readonly string[]): string[] {
  const names = [asked].flat().flatMap((list) => list.split(',').map((name) => name.trim()));
  const wrong = names.find((name) => name === '' || name === 'all' || name.includes('@'));
  if (wrong === undefined) return names.map((name) => findLoader(name)?.id ?? name);
  throw misuse(
    `gate --client takes ids such as "codex", not "${wrong}"; the manifest gives the versions, and without --client every pinned client is required`,
  );
}

async function findPolicy(
  options: GateOptions,
  workspace: Workspace,
  manifest: Manifest | null,
): Promise<{ policy: Policy; file: string | null }> {
  if (options.policy !== undefined) {
    const { readPolicyFile } = await import('../manifest/policy-file.js');
    return { policy: policyOf(manifest, readPolicyFile(options.policy)), file: resolve(options.policy) };
  }
  const file = manifest?.policy ? toNativePath(child(workspace.root, MANIFEST_FILE)) : null;
  return { policy: policyOf(manifest), file };
}
