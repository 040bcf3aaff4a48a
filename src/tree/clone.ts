// What a clone lacks of its repository's history. A full clone is recognised without running git.

import { orRefusal } from '../errors.js';
import { once } from '../memo.js';
import { findCheckout } from './checkout.js';
import { diskStore } from './disk.js';
import { type Gap, PARTIAL_CLONE, SHALLOW_CLONE } from './gaps.js';
import { type AskGit, tryGit } from './git.js';
import { readObjects } from './objects.js';
import { child } from './paths.js';
import { FileView } from './view.js';

/** No command looks further back. */
const MAX_COMMITS = 4097;

export interface Clone {
  /** The commits of a shallow clone whose parents it lacks. */
  lastCommits: ReadonlySet<string>;
  /** Made with `--filter`. It may have fetched everything since. */
  isPartial: boolean;
  /** The root trees that a treeless clone lacks, along the first parents of HEAD. */
  missingTrees(): ReadonlySet<string>;
  /** Whether any tree or blob along those commits is missing. */
  lacksObjects(): boolean;
  gaps(): Gap[];
}

export function inspectClone(root: string, ask?: AskGit): Clone {
  const view = new FileView(diskStore());
  const gitDir = findCheckout(view, root)?.commonDir;
  const isPartial = !!gitDir && view.list(child(gitDir, 'objects/pack')).some(({ name }) => name.endsWith('.promisor'));
  const boundary = Buffer.from((gitDir && view.read(child(gitDir, 'shallow'))) || []).toString();
  const commits = boundary.match(/\w+/g) ?? [];
  // Git lists a first commit there too, when the depth just reaches it.
  const bodies = orRefusal(() => readObjects(root, commits));
  const hasParent = (at: number) => !Array.isArray(bodies) || /^tree \w+\nparent /.test(String(bodies[at]));
  const lastCommits = new Set(commits.filter((_, at) => hasParent(at)));

  const findMissing = (...filter: string[]) => {
    const args = [
      'rev-list',
      '--first-parent',
      `--max-count=${MAX_COMMITS}`,
      '--objects',
      '--missing=print',
      '--quiet',
    ];
    return new Set(
      isPartial ? tryGit(root, [...args, ...filter, 'HEAD', '--'], undefined, ask)?.match(/(?<=^\?)\w+/gm) : [],
    );
  };
  const missingTrees = once(() => findMissing('--filter=tree:1'));
  return {
    lastCommits,
    isPartial,
    missingTrees,
    lacksObjects: once(() => findMissing().size > 0),
    gaps: () => [...(lastCommits.size > 0 ? [SHALLOW_CLONE] : []), ...(missingTrees().size > 0 ? [PARTIAL_CLONE] : [])],
  };
}
