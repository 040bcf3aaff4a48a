// Permission rules steer loading in two ways. A touch that they refuse loads nothing, and newer releases hold back
// any of a project's instruction files that the language model would not be allowed to read.

import { skipped, type Verdict } from '../../briefing/ledger.js';
import { stringsOf, valueAt } from '../../text/structured.js';
import { ancestors, basename, child, dirname, isInside, relative } from '../../tree/paths.js';
import { resolveWithHome } from '../model/imports.js';
import type { LoadContext } from '../model/loader.js';
import { lastValue, type SettingsLayer } from '../model/parts.js';
import { AGENTS_NAMES, CLAUDE_NAMES, RULES_FOLDER } from './facts.js';
import { isTameScope, matchesScope } from './scope.js';

export interface Permissions {
  /** Whether a path lies in the launch directory or one of `additionalDirectories`. */
  isWorkedIn(path: string): boolean;
  /** The settings file whose `deny` list keeps a tool from a path or from where it leads, or null. */
  deniedBy(tool: 'Read' | 'Edit', path: string): string | null;
  /** Why one of the project's instruction files is held back, or null. `first` is the file at the start of its chain of imports. */
  withhold(path: string, first: string): Verdict | null;
}

/** Rules that start from one directory are the lines of one .gitignore file there. Null patterns deny everything. */
interface Denial {
  tool: string;
  base: string;
  patterns: string[] | null;
  origin: string;
}

const ANCESTORS_OWN = [...CLAUDE_NAMES, ...AGENTS_NAMES, RULES_FOLDER];

/** `own` are those of `layers` that the repository does not supply. Only they add directories to an untrusted folder. */
export function readPermissions(
  context: LoadContext,
  layers: readonly SettingsLayer[],
  own: readonly SettingsLayer[],
): Permissions {
  const { view, cwd, trusted } = context;
  const added = (trusted ? layers : own).flatMap(({ values }) =>
    stringsOf(valueAt(values, 'permissions', 'additionalDirectories')),
  );
  const workingDirs = [cwd, ...added.map((dir) => resolveWithHome(context, cwd, dir))].flatMap((dir) => [
    dir,
    view.realPath(dir),
  ]);
  const isWorkedIn = (path: string) => workingDirs.some((dir) => isInside(dir, path));

  const denials = layers.flatMap((layer) =>
    readDenials(context, layer, own.includes(layer) ? dirname(layer.origin) : cwd),
  );
  const deniedBy: Permissions['deniedBy'] = (tool, path) =>
    denials.find(
      ({ tool: denied, base, patterns }) =>
        denied === tool &&
        (!patterns ||
          [path, view.realPath(path)].some(
            (one) => isInside(base, one) && matchesScope(patterns, relative(base, one)),
          )),
    )?.origin ?? null;

  const confinement = lastValue(layers, 'permissions', 'blockReadsOutsideWorkingDirectories');
  const isAncestorsOwn = (path: string, names: readonly string[]) =>
    ancestors(cwd).some((dir) => names.some((name) => isInside(child(dir, name), path)));
  // An ancestor's own file may be read, but not through a link that stands elsewhere. An AGENTS.md leads to no rule.
  const isReachable = (path: string, first: string) => {
    const names = basename(first) === 'AGENTS.md' ? AGENTS_NAMES : ANCESTORS_OWN;
    return isWorkedIn(view.realPath(path)) || [path, view.realPath(path)].every((one) => isAncestorsOwn(one, names));
  };
  const withhold = (path: string, first: string) => {
    const origin = deniedBy('Read', path);
    if (origin !== null) return skipped('excluded', { setting: 'permissions.deny', cause: origin });
    if (confinement.value !== true || isReachable(path, first)) return null;
    return skipped('excluded', {
      setting: 'permissions.blockReadsOutsideWorkingDirectories',
      cause: confinement.origin,
    });
  };
  return { isWorkedIn, deniedBy, withhold };
}

/** `//` starts at the disk's root, `~/` at home, `/` at `anchor`, and anything else at the launch directory. */
function readDenials({ cwd, home }: LoadContext, { values, origin }: SettingsLayer, anchor: string): Denial[] {
  const denials: Denial[] = [];
  for (const rule of stringsOf(valueAt(values, 'permissions', 'deny'))) {
    const [, tool, path = '*'] = /^(Read|Edit)(?:\((.+)\))?$/s.exec(rule) ?? [];
    if (tool === undefined) continue;
    const lead = /^(?:\/\/|~\/|\.\/|\/)?/.exec(path)?.[0] ?? '';
    const base = lead === '//' ? '/' : lead === '~/' ? home : lead === '/' ? anchor : cwd;
    const rest = path.slice(lead.length);
    const pattern = lead === '' || lead === './' || rest === '**' ? rest : `/${rest}`;
    if (base === null || !isTameScope([pattern])) continue;
    const known = denials.find((denial) => denial.tool === tool && denial.base === base)?.patterns;
    if (path === '*') denials.push({ tool, base, patterns: null, origin });
    else if (known) known.push(pattern);
    else denials.push({ tool, base, patterns: [pattern], origin });
  }
  return denials;
}
