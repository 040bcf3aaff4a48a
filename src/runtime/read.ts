import { join, sep } from 'node:path';
import { diskStore } from '../tree/disk.js';
import { basename, child, dirname, toViewPath } from '../tree/paths.js';
import { FileView } from '../tree/view.js';
import { findUp } from '../tree/walk.js';
import { Intake } from './intake.js';
import { type Checks, checkOptions, isListOf, isPath, LOAD_CHECKS } from './options.js';
import { locate, passesThrough } from './places.js';
import type { Instructions, ReadOptions } from './types.js';

const DEFAULTS = { maxFiles: 5, maxBytes: 32_768, oversize: 'skip' } as const;
const NAMES = ['AGENTS.md', 'agents.md'];
const CHECKS: Checks = { paths: isListOf('file or directory paths', isPath), workspace: isPath, ...LOAD_CHECKS };

/** Reads the named files, in order, and looks for no others. Each path comes back once, as used or as skipped. */
export async function readInstructions(options: ReadOptions): Promise<Instructions> {
  checkOptions('readInstructions', options, CHECKS, ['paths']);
  const view = new FileView(diskStore());
  const workspace = options.workspace === undefined ? null : locate(view, options.workspace);
  const intake = new Intake(options, DEFAULTS);

  for (const written of options.paths) {
    const given = toViewPath(written);
    const name = view.isDir(given) ? NAMES.find((known) => view.exists(child(given, known))) : '';
    const location = name ? child(given, name) : given;
    const path = join(written, name ?? '').replaceAll(sep, '/');
    if (name === undefined) intake.skip(path, 'missing', 'no instructions file there');
    else if (workspace !== null && view.exists(location) && passesThrough(view, workspace, location))
      intake.skip(path, 'in-workspace', "inside the agent's workspace, where it can write");
    else {
      const dir = view.realPath(dirname(location));
      await intake.offerFile(view, findUp(view, dir, ['.git']) ?? dir, child(dir, basename(location)), path, null);
    }
  }
  return intake.finish();
}
