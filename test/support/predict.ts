import { isSent } from '../../src/briefing/types.js';
import { parseClient } from '../../src/clients/select.js';
import { predict } from '../../src/predict/predict.js';
import { layoutWorkspace } from '../../src/tree/layout.js';
import { resolve } from '../../src/tree/paths.js';

/** The briefing for a layout held in memory. `rest` holds the situation and the layout's other fields. */
export function predictLayout(
  client,
  tree,
  { cwd = '.', target = null, trigger, trusted, state, model, declared, ...layout } = {},
) {
  const workspace = layoutWorkspace({ tree, ...layout });
  const situation = {
    cwd: resolve(workspace.root, cwd),
    target: target && resolve(workspace.root, target),
    trigger,
    trusted,
    state,
  };
  return predict(workspace, { ...parseClient(client), declared, model }, situation, { withText: true });
}

/** The paths that are sent, in order. */
export function sentPaths(briefing, phase) {
  return briefing.sources
    .filter((source) => isSent(source) && (!phase || source.phase === phase))
    .map(({ path }) => path);
}

export function sourceAt(briefing, path) {
  return briefing.sources.find((source) => source.path === path);
}
