import { linkSync, mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { isInstructionLike } from '../clients/names.js';
import { chooseClient, requireLoader } from '../clients/select.js';
import { BriefedError, errorCode, misuse } from '../errors.js';
import type { Waiver } from '../manifest/contract-types.js';
import { MANIFEST_FILE } from '../manifest/names.js';
import { readManifest } from '../manifest/read.js';
import { defineProject } from '../project/project.js';
import { portableTree } from '../project/trees.js';
import { termsOf } from '../release/candidate/terms.js';
import { draftManifest } from '../release/init/draft.js';
import { WORKFLOW_FILE, workflowText } from '../release/init/workflow.js';
import { findWorkflowFacts } from '../release/init/workflow-facts.js';
import { runGateOne } from '../release/qualify/gate-one.js';
import { waiversOf } from '../release/qualify/plan.js';
import { entryAt, requireInside, writeDurably } from '../storage/disk.js';
import { onDisk } from '../storage/repository.js';
import { isInGit } from '../tree/git.js';
import { toNativePath } from '../tree/paths.js';
import { openWorkingTree, type Workspace } from '../tree/workspace.js';

export interface InitOptions {
  /** Any directory of the repository. By default, the current one. */
  dir?: string;
  /** `id` or `id@version`. By default, the clients that the repository evidently uses. */
  client?: string | readonly string[];
  /** Also write a GitHub Actions workflow. */
  ci?: boolean;
  /** What the workflow gives to `npm install` to get briefed. By default, the address in the repository's package.json. */
  package?: string;
}

export interface InitResult {
  schema: 'briefed/init/v1';
  root: string;
  /** A release needs git. */
  in_git: boolean;
  /** How many instruction files the repository has. */
  instruction_files: number;
  written: string[];
  /** True when the workflow that was written does not say yet where briefed is installed from. */
  needs_package?: boolean;
  /** Files that were there already, and are left as they are. */
  existing: string[];
  clients: { client: string; version: string; support: 'qualified' | 'predicted' }[];
  execution_classes: string[];
  /** The launch directories that have instructions of their own, and whose class is only a comment because of an error. */
  left_out?: { cwd: string; reason: string }[];
  waivers: Waiver[];
  /** What gate one would refuse in the repository as it is. */
  errors: string[];
}

/** Writes a manifest from what the repository holds, and with `ci` a workflow. It never overwrites a file. */
export async function init(options: InitOptions = {}): Promise<InitResult> {
  const { workspace: whole } = openWorkingTree(options.dir ?? '.');
  const place = { root: whole.root };
  const wanted = [MANIFEST_FILE, ...(options.ci ? [WORKFLOW_FILE] : [])];
  const existing = wanted.filter((path) => entryAt(place, path));
  if (existing.length === wanted.length) {
    throw new BriefedError(
      'exists',
      `${existing.at(-1)} exists already, and init never overwrites; edit it, or remove it first`,
    );
  }
  if (options.client !== undefined && existing.includes(MANIFEST_FILE)) {
    throw new BriefedError('exists', `--client is for a new manifest; pin the client in ${MANIFEST_FILE} instead`);
  }
  if (options.package !== undefined && !options.ci) throw misuse('--package is for the workflow; add --ci');
  for (const path of wanted) requireInside(place, path);

  const inGit = isInGit(whole);
  const workspace = inGit ? portableTree(place) : whole;
  const found = await readManifest(whole);
  const { manifest, text, leftOut } = found
    ? { manifest: found, text: '', leftOut: [] }
    : draftManifest(workspace, chooseClients(workspace, options));
  const errors = runGateOne({ repository: place, workspace, manifest }).refusals.map(({ message }) => message);
  const written = wanted.filter((path) => !existing.includes(path));
  const facts = written.includes(WORKFLOW_FILE) ? findWorkflowFacts(whole, manifest, options.package) : null;
  const workflow = facts ? workflowText(facts) : '';
  for (const path of written) createFile(onDisk(place, path), path === MANIFEST_FILE ? text : workflow);

  const terms = termsOf(manifest);
  return {
    schema: 'briefed/init/v1',
    root: toNativePath(whole.root),
    in_git: inGit,
    instruction_files: workspace.files().filter(isInstructionLike).length,
    written,
    needs_package: facts?.package === null,
    existing,
    clients: terms.clients.map(({ client, version, support }) => ({ client, version, support })),
    execution_classes: terms.execution_classes.map(({ id }) => id),
    left_out: leftOut.map(({ cwd, why }) => ({ cwd, reason: why })),
    waivers: waiversOf(manifest),
    errors,
  };
}

function chooseClients(workspace: Workspace, { client }: InitOptions) {
  const choices = defineProject(workspace, null, { clients: client }).clients;
  const twice = choices.find(({ loader }, index) => choices.findIndex((other) => other.loader === loader) !== index);
  if (twice) throw misuse(`a manifest pins one version of ${twice.loader.id}; name it once`);
  return choices.length > 0 ? choices : [chooseClient(requireLoader('codex'))];
}

/** A hard link appears whole, and unlike a rename it fails when the name is taken. */
function createFile(path: string, text: string): void {
  const draft = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeDurably(draft, text);
    linkSync(draft, path);
  } catch (error) {
    // Some disks have no hard links.
    if (!['EPERM', 'ENOTSUP', 'ENOSYS'].includes(errorCode(error) ?? '')) throw error;
    writeDurably(path, text);
  } finally {
    rmSync(draft, { force: true });
  }
}
