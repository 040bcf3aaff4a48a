import { diskStore } from '../tree/disk.js';
import { chain, dirname, isInside, relative, resolve } from '../tree/paths.js';
import { FileView } from '../tree/view.js';
import { Intake } from './intake.js';
import { badOption, type Checks, checkOptions, expecting, isListOf, isPath, LOAD_CHECKS } from './options.js';
import { findSite } from './places.js';
import type { DiscoverOptions, Instructions, SkippedFile } from './types.js';

const DEFAULTS = { maxFiles: 20, maxBytes: 32_768, oversize: 'truncate' } as const;
const DEFAULT_MAX_DEPTH = 32;
/** A file that is skipped for one of these leaves its place to the next name. */
const GIVES_WAY: readonly SkippedFile['reason'][] = ['missing', 'empty', 'not-a-file', 'link-loop'];

const isName = expecting(
  'a name',
  (name) => !isPath(name) && !/^[/\\]|(?:^|[/\\])\.\.(?:[/\\]|$)/.test(name as string),
);
const isNames = isListOf('file names, each relative to a directory and inside it', isName);

export const POSITION_CHECKS: Checks = { cwd: isPath, target: (value) => (value === null ? null : isPath(value)) };
const CHECKS: Checks = {
  root: isPath,
  ...POSITION_CHECKS,
  fileNames: (value) => isNames(value) ?? ((value as string[]).length === 0 ? 'must hold at least one name' : null),
  emulate: expecting('a client such as "codex"', (value) => !isPath(value)),
  confine: expecting('true or false', (value) => typeof value === 'boolean'),
  ...LOAD_CHECKS,
};

export function checkDiscoverOptions(caller: string, options: DiscoverOptions): void {
  checkOptions(caller, options, CHECKS, ['root']);
  if (options.emulate !== undefined && options.fileNames !== undefined)
    throw badOption(caller, 'emulate takes its file names from the client; leave out fileNames');
  if (options.emulate === undefined && options.confine === false)
    throw badOption(caller, 'confine can be false only with emulate; choose a higher root instead');
}

/** Reads the instruction files on the way from `root` to `cwd`, and then on to `target`. No sibling is looked at. */
export async function discoverInstructions(options: DiscoverOptions): Promise<Instructions> {
  checkDiscoverOptions('discoverInstructions', options);
  const view = new FileView(diskStore());
  const site = findSite(options, view);
  if (options.emulate !== undefined)
    return (await import('./emulate.js')).emulateClient(options.emulate, site, options);

  const { root, cwd, realTarget: target } = site;
  const intake = new Intake(options, DEFAULTS);
  const { fileNames = ['AGENTS.md'], maxDepth = DEFAULT_MAX_DEPTH } = options;
  const onward = target ? chain(root, view.isDir(target) ? target : dirname(target)) : [];
  for (const dir of new Set([...chain(root, cwd), ...onward])) {
    const scope = dir === root ? null : `${relative(root, dir)}/**`;
    let taken: string | undefined;
    for (const location of new Set(fileNames.map((name) => resolve(dir, name)))) {
      if (view.entryKind(location) === 'missing') continue;
      const path = relative(root, location);
      if (taken !== undefined) intake.skip(path, 'shadowed', `${taken} takes its place`);
      else if (chain(root, dir).length - 1 > maxDepth) intake.skipTooDeep(path, maxDepth);
      else if (!isInside(root, view.realPath(location)))
        intake.skip(path, 'outside-root', 'a link leads out of the root');
      else {
        const reason = await intake.offerFile(view, root, location, path, scope);
        if (reason === null || !GIVES_WAY.includes(reason)) taken = path;
      }
    }
  }
  return intake.finish();
}
