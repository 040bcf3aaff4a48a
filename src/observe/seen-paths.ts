// From the paths that a client saw in a run to the files of the workspace.
import { readText } from '../clients/model/parts.js';
import type { Run } from '../lab/run.js';
import type { FrameContext } from '../protocol/driver.js';
import { child, isInside } from '../tree/paths.js';
import { VIRTUAL_HOME, type Workspace } from '../tree/workspace.js';

export function viewPathOf({ setup: { home }, prefix }: Run, path: string): string {
  if (isInside(home, path)) return VIRTUAL_HOME + path.slice(home.length);
  return prefix && isInside(prefix, path) ? path.slice(prefix.length) : path;
}

export function frameContextOf({ view }: Workspace, run: Run): FrameContext {
  const { version, cwd, root, home } = run.setup;
  const isFile = (path: string) => view.isFile(viewPathOf(run, path));
  const read = (path: string) => (isFile(path) ? readText(view, viewPathOf(run, path)) : null);
  const list = (dir: string) => view.list(viewPathOf(run, dir)).map(({ name }) => child(dir, name));
  return { version, cwd, root, home, isFile, read, list };
}
