import { skipped } from '../../briefing/ledger.js';
import type { Loader } from '../../clients/model/loader.js';
import { basename, chain, child, dirname } from '../../tree/paths.js';
import { findUp } from '../../tree/walk.js';

/**
 * What is expected of an outside agent: the file of each directory from the root down to the launch. A file further
 * down, on the way to the target, may load or not.
 */
export function adapterLoader(id: string, files: readonly string[] = ['AGENTS.md']): Loader {
  const names = [...new Set(files.map((file) => basename(`/${file}`)))] as [string, ...string[]];
  return {
    id,
    title: id,
    versions: [],
    order: 'unspecified',
    imports: null,
    names: [names[0]],
    markers: [],
    settingsFiles: [],
    settings: {},
    launch({ view, cwd }, ledger) {
      const root = findUp(view, cwd, ['.git']) ?? cwd;
      const filesDownTo = (bottom: string) =>
        chain(root, bottom).flatMap((dir) => names.map((name) => child(dir, name)).filter((path) => view.isFile(path)));
      for (const path of filesDownTo(cwd)) ledger.send(path, 'discovered');
      return {
        touch(touch, lazy) {
          for (const path of filesDownTo(dirname(touch.path)))
            if (!lazy.sentAs(path)) lazy.send(path, 'target-in-directory');
        },
        whyNot: () => skipped('name-not-read'),
      };
    },
  };
}
