// What the workflow has to know of a repository.
import { resolve } from 'node:path';
import { misuse } from '../../errors.js';
import type { Manifest } from '../../manifest/types.js';
import { jsonOf } from '../../protocol/json.js';
import { decodeData } from '../../text/decode.js';
import { stringAt } from '../../text/structured.js';
import { tryGit } from '../../tree/git.js';
import { child, toNativePath, toViewPath } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import type { WorkflowFacts } from './workflow.js';

const CREDENTIAL = /^(?:git\+)?https?:\/\/[^/]*@/;

export function findWorkflowFacts({ view, root }: Workspace, manifest: Manifest, named?: string): WorkflowFacts {
  if (named !== undefined && CREDENTIAL.test(named))
    throw misuse('--package must not hold a credential, since it is written into the workflow');
  const own = jsonOf(decodeData(view.bytes(child(root, 'package.json'))));
  // A bare version would fetch whatever a registry has under this name.
  const depended = ['devDependencies', 'dependencies']
    .flatMap((key) => stringAt(own, key, 'briefed') ?? [])
    .find((spec) => /^(?:git\+https|https|github):/.test(spec) && !CREDENTIAL.test(spec));
  const ask = (dir: string, ...args: string[]) => tryGit(dir, args)?.trim() || null;
  const usual = ask(root, 'symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD')?.replace('refs/remotes/origin/', '');
  const local = ['main', 'master'].find((name) => ask(root, 'rev-parse', '--quiet', '--verify', `refs/heads/${name}`));
  const canaries = [...new Set(manifest.stages.flatMap(({ repositories }) => repositories))].map((path) => {
    const dir = toViewPath(resolve(toNativePath(root), path));
    const url = view.exists(child(dir, '.git')) ? ask(dir, 'remote', 'get-url', 'origin') : null;
    return { path, url: url?.replace(/^git@([^:]+):/, 'https://$1/').replace(/(?<=:\/\/)[^/]*@/, '') ?? null };
  });
  return {
    package: named ?? depended ?? null,
    branch: usual ?? local ?? ask(root, 'symbolic-ref', '--quiet', '--short', 'HEAD') ?? 'main',
    needsPackages: manifest.bases.some(({ place }) => place === 'package'),
    canaries,
  };
}
