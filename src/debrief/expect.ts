// What a past run should have been told, with all the files that it touched.
import { type Briefing, isSent, type Source } from '../briefing/types.js';
import type { ClientChoice } from '../clients/model/loader.js';
import { ALL_WAITING, predict } from '../predict/predict.js';
import { withChanges } from '../tree/overlay.js';
import { resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';

/** Its path is from the root. */
export interface Touched {
  at: number;
  path: string;
  trigger: 'read' | 'write';
}

export interface Expected {
  tree: Workspace;
  /** With no touch. It accounts for every file. */
  launch: Briefing;
  /** The files that one touch brings. */
  broughtBy(touch: Omit<Touched, 'at'>): Source[];
}

export function expectRun(commit: Workspace, client: ClientChoice, dir: string, touches: readonly Touched[]): Expected {
  // The run may have made a file, and even its own directory, that the commit lacks.
  const made = [...touches.map(({ path }) => path), dir].filter(
    (path) => !commit.view.exists(resolve(commit.root, path)),
  );
  const content = { kind: 'file', bytes: new Uint8Array() } as const;
  const tree = withChanges(commit, new Map(made.map((path) => [path === dir ? `${dir}/any-file` : path, content])));
  const cwd = tree.view.realPath(resolve(tree.root, dir));
  return {
    tree,
    launch: predict(tree, client, { cwd }),
    broughtBy({ path, trigger }) {
      const situation = { cwd, target: resolve(tree.root, path), trigger };
      const { sources } = predict(tree, client, situation, { account: [], omitsWaiting: ALL_WAITING });
      return sources.filter((source) => isSent(source) && source.phase === 'lazy');
    },
  };
}
