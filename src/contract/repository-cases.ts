import { BriefedError } from '../errors.js';
import type { TeamCanary } from '../manifest/contract-types.js';
import { hashJson } from '../text/hash.js';
import { resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Case } from './case.js';
import type { RepositoryCase, RunRequest } from './request.js';

/**
 * A launch in the team's repository that shows discovery and scope. It has no rule, so no live language model takes
 * part.
 */
export function classCase(workspace: Workspace, place: RepositoryCase): Case {
  const prompt = place.target_path ? 'Read the one file that this task is about, then stop.' : 'Answer "done".';
  return repositoryCase(workspace, `class-${place.id}`, place, { prompt, rules: [], outcome: [] });
}

export function teamCase(workspace: Workspace, canary: TeamCanary): Case {
  return repositoryCase(workspace, teamCaseId(canary), canary, taskOf(canary));
}

export function teamCaseId({ id }: TeamCanary): string {
  return `canary-${id}`;
}

/** What a trial of this canary records as its `fixture_sha256`. */
export function teamCaseDigest(canary: TeamCanary): string {
  return digestOf(canary, taskOf(canary));
}

/** The team's canaries that run on a client or an adapter. */
export function teamCanariesOf(canaries: RunRequest['canaries'], surface: string): TeamCanary[] {
  return (canaries ?? []).filter(
    (canary): canary is TeamCanary => typeof canary !== 'string' && (canary.clients?.includes(surface) ?? true),
  );
}

export type CaseTask = Pick<Case, 'prompt' | 'arrives' | 'rules' | 'outcome'>;

function taskOf({ id, prompt, arrives, must, must_not, outcome }: TeamCanary): CaseTask {
  return {
    prompt,
    ...(arrives && { arrives }),
    rules: must.length + must_not.length > 0 ? [{ id, must, must_not }] : [],
    outcome,
  };
}

function digestOf({ cwd, target_path: target, state }: RepositoryCase, task: CaseTask): string {
  return hashJson({ cwd, target, ...(state && { state }), ...task });
}

export function repositoryCase(workspace: Workspace, id: string, place: RepositoryCase, task: CaseTask): Case {
  const { id: name, cwd, target_path: target } = place;
  const { view, root } = workspace;
  if (!view.isDir(resolve(root, cwd)))
    throw new BriefedError('bad-case', `${name}: its cwd, ${cwd}, is not a directory of the repository`);
  if (target !== null && !view.isFile(resolve(root, target)))
    throw new BriefedError('bad-case', `${name}: its target_path, ${target}, is not a file of the repository`);
  return {
    id,
    kind: 'repository',
    workspace,
    layout: null,
    launch: cwd,
    target,
    state: place.state,
    ...task,
    emitted: [],
    required: [],
    canaries: [],
    conflict: null,
    sha256: digestOf(place, task),
  };
}
