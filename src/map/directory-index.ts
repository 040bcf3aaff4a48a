import { governedDirectory, isRuleFile } from '../clients/names.js';
import { groupBy } from '../memo.js';
import type { Project } from '../project/project.js';
import { literalFolder, scopePatterns } from '../project/rule-scopes.js';
import { chain, resolve, startingWith } from '../tree/paths.js';

/** For a directory, the files that instruct it, one above it or one below it. A scoped rule counts where its globs start. */
export function indexByDirectory({ workspace, scope }: Project): (dir: string) => string[] {
  const placed = scope.files.flatMap((path) => {
    const home = governedDirectory(path, workspace.root);
    const folders = isRuleFile(path) ? scopePatterns(workspace, path).map(({ text }) => literalFolder(text)) : [];
    return (folders.length > 0 ? folders : ['']).map((folder) => ({ dir: resolve(home, `./${folder}`), path }));
  });
  const byDirectory = groupBy(placed, ({ dir }) => dir);
  const dirs = [...byDirectory.keys()].sort();
  return (dir) => {
    const near = [...chain(workspace.root, dir), ...startingWith(dirs, `${dir}/`)];
    return [...new Set(near.flatMap((at) => byDirectory.get(at) ?? []).map(({ path }) => path))];
  };
}
