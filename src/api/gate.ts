import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { toJson } from '../contract/evidence/folder.js';
import { readEvidence, resultsOf } from '../contract/evidence/read.js';
import { buildAllowlist, readAllowlist } from '../contract/gate/allowlist.js';
import { evaluateGate, type GateVerdict } from '../contract/gate/evaluate.js';
import { DEFAULT_POLICY, type Policy } from '../manifest/contract-types.js';
import { MANIFEST_FILE } from '../manifest/names.js';
import { readManifest } from '../manifest/read.js';
import { ALLOWLIST_FILE } from '../release/store/places.js';
import { child, toNativePath } from '../tree/paths.js';
import { openWorkingTree, type Workspace } from '../tree/workspace.js';

export interface GateOptions {
  /** The folder that `contract run` or `contract merge` wrote. */
  evidence: string;
  /** A directory of the repository whose manifest holds the policy. By default, the current one. */
  dir?: string;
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
  const { workspace } = openWorkingTree(options.dir ?? '.');
  const { policy, file } = await findPolicy(options, workspace);
  const promoted = child(workspace.root, ALLOWLIST_FILE);
  const named =
    options.allowlist ??
    (policy.allowlist && resolve(dirname(file ?? '.'), policy.allowlist)) ??
    (workspace.view.entryKind(promoted) === 'missing' ? null : toNativePath(promoted));
  const allowlist = options.writeAllowlist === undefined && named ? resolve(named) : null;
  const evidence = readEvidence(options.evidence);
  const verdict = evaluateGate(evidence, policy, allowlist ? readAllowlist(allowlist) : null);
  const written =
    options.writeAllowlist !== undefined && verdict.status === 'pass' ? resolve(options.writeAllowlist) : null;
  if (written) {
    mkdirSync(dirname(written), { recursive: true });
    await writeFileAtomic(written, toJson(buildAllowlist(resultsOf(evidence))));
  }
  return {
    schema: 'briefed/gate/v1',
    evidence: resolve(options.evidence),
    policy: file,
    allowlist,
    written_allowlist: written,
    ...verdict,
  };
}

async function findPolicy(
  options: GateOptions,
  workspace: Workspace,
): Promise<{ policy: Policy; file: string | null }> {
  if (options.policy !== undefined) {
    const { readPolicyFile } = await import('../manifest/policy-file.js');
    return { policy: readPolicyFile(options.policy), file: resolve(options.policy) };
  }
  const policy = (await readManifest(workspace))?.policy;
  return policy
    ? { policy, file: toNativePath(child(workspace.root, MANIFEST_FILE)) }
    : { policy: DEFAULT_POLICY, file: null };
}
