import { BriefedError } from '../errors.js';
import type { TeamCanary } from '../manifest/contract-types.js';
import { hashJson } from '../text/hash.js';
import { resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Case } from './case.js';
import type { RepositoryCase } from './request.js';

/** A launch in the team's repository that shows discovery and scope. It has no rule, so no real model takes part. */
export function classCase(workspace: Workspace, place: RepositoryCase): Case {
  const prompt = place.target_path ? 'Read the one file that this task is about, then stop.' : 'Answer "done".';
  return repositoryCase(workspace, `class-${place.id}`, place, { prompt, rules: [], outcome: [] });
}

export function teamCase(workspace: Workspace, canary: TeamCanary): Case {
  const { id, prompt, must, must_not, outcome } = canary;
  return repositoryCase(workspace, `canary-${id}`, canary, { prompt, rules: [{ id, must, must_not }], outcome });
}

function repositoryCase(
  workspace: Workspace,
  id: string,
  { id: name, cwd, target_path: target }: RepositoryCase,
  task: Pick<Case, 'prompt' | 'rules' | 'outcome'>,
): Case {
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
    ...task,
    emitted: [],
    required: [],
    canaries: [],
    conflict: null,
    sha256: hashJson({ cwd, target, ...task }),
  };
}
