// Changes that move the resolved graph: its own files, the roots and folders around them, and scoped files.

import { isSame } from '../../briefing/pairing.js';
import { governedDirectory, isInstructionLike, isRuleFile } from '../../clients/names.js';
import { groupBy } from '../../memo.js';
import { isForeign } from '../../project/directories.js';
import { findRuleMatch, listLoadedBy } from '../../project/launches.js';
import { scopePatterns } from '../../project/rule-scopes.js';
import { parentsOf } from '../../storage/paths.js';
import { stringsOf } from '../../text/structured.js';
import { basename, child, relative, resolve } from '../../tree/paths.js';
import { hasInstructionName } from '../candidate/files.js';
import type { FileChange } from './changes.js';
import type { AffectedReason } from './reason.js';
import { reasonFor } from './reason.js';
import { type AffectedSide, compareLaunches, pathsOf, type Sides } from './side.js';

/** Each moved file is put to every client's loader. With more than this, the answer is "affected". */
export const MAX_MOVES = 2000;

export function sourceReasons(changes: readonly FileChange[], sides: Sides): AffectedReason[] {
  const imported = new Set(
    sides.flatMap(({ launches }) => launches.flatMap(({ briefing }) => briefing.imports.map(({ to }) => to))),
  );
  return changes.flatMap((one) => {
    const names = pathsOf(one);
    const isPart = (path: string) => sides.some(({ files }) => files.has(path));
    // A name in the wrong case loads nothing, but gate one has something to say of it.
    const looksLike = (path: string) => one.change !== 'changed' && isInstructionLike(`/${path}`) && !isForeign(path);
    if (names.some((path) => hasInstructionName(path) || (isPart(path) && !imported.has(path))))
      return reasonFor(one, 'instruction');
    if (names.some((path) => isPart(path) || (one.change !== 'changed' && imported.has(path))))
      return reasonFor(one, 'import');
    if (names.some((path) => sides.some(({ contextFiles }) => contextFiles.has(path))))
      return reasonFor(one, 'context');
    return names.some(looksLike) ? reasonFor(one, 'instruction') : [];
  });
}

export function topologyReasons(changes: readonly FileChange[], sides: Sides): AffectedReason[] {
  const [before, after] = sides;
  const markers = new Set(
    sides.flatMap(({ terms, launches }) => [
      ...terms.trust_root_markers,
      ...launches.flatMap(({ briefing: { settings } }) =>
        settings.filter(({ name }) => /marker|boundary/i.test(name)).flatMap(({ value }) => stringsOf(value)),
      ),
    ]),
  );
  const users = new Map(
    sides.flatMap(({ terms }) =>
      terms.execution_classes.flatMap(({ id, root, cwd, target_path }) =>
        [root, cwd, target_path].map((path) => [path, id] as const),
      ),
    ),
  );
  const stateIn = ({ workspace: { view, root } }: AffectedSide, path: string) => [
    view.entryKind(child(root, path)),
    view.readLink(child(root, path)),
  ];
  return changes.flatMap((one) => {
    if (one.isRepository && one.change !== 'changed')
      return reasonFor(one, 'root-marker', 'a repository inside this one');
    const turned = pathsOf(one)
      .flatMap((path) => [...parentsOf(path), path])
      .filter(
        (path) =>
          (markers.has(basename(path)) || users.has(path)) && !isSame(stateIn(before, path), stateIn(after, path)),
      );
    const marker = turned.find((path) => markers.has(basename(path)));
    if (marker) return reasonFor(one, 'root-marker', `${basename(marker)} marks a project's root`);
    return turned[0]
      ? reasonFor(one, 'topology', `the execution class ${users.get(turned[0])} needs ${turned[0]}`)
      : [];
  });
}

export function scopeReasons(changes: readonly FileChange[], sides: Sides): AffectedReason[] {
  const [before, after] = sides;
  const waiting = sides.flatMap(({ launches }) =>
    launches.flatMap(({ client, briefing }) =>
      briefing.sources.flatMap((source) =>
        source.status === 'conditional' || source.status === 'listed' ? { client, source } : [],
      ),
    ),
  );
  if (waiting.length === 0) return [];
  const moves = changes.filter(({ change }) => change === 'renamed');
  if (moves.length > MAX_MOVES) return [reasonFor({}, 'unknown', `more than ${MAX_MOVES} files moved`)];

  const { root } = after.workspace;
  const loadedBy = ({ workspace, project }: AffectedSide, path: string) =>
    project.clients.flatMap((client) => listLoadedBy(workspace, client, root, resolve(root, path)));
  const moved = moves.flatMap((one) => {
    const [old, now] = [loadedBy(before, one.from ?? one.path), loadedBy(after, one.path)];
    const rule = [...old, ...now].find((path) => isRuleFile(`/${path}`) || old.includes(path) !== now.includes(path));
    return rule ? reasonFor(one, 'scope', `${rule} applies to it`) : [];
  });

  // A rule also changes when it gets its first file, or loses its last.
  const turned = new Map(
    changes.filter(({ change }) => change === 'added' || change === 'removed').map((one) => [one.path, one]),
  );
  const scoped = waiting.filter(({ source }) => turned.size > 0 && source.reason === 'awaits-scope');
  const emptied = [...groupBy(scoped, ({ source }) => source.path)].flatMap(([name, users]) => {
    const rule = resolve(root, name);
    const samplesIn = ({ workspace }: AffectedSide) =>
      scopePatterns(workspace, rule).flatMap(({ samples }) => samples ?? []);
    if (isSame(samplesIn(before), samplesIn(after))) return [];
    const lone = [...new Set(users.map(({ client }) => client))].flatMap((client) => {
      const matches = sides.flatMap(
        (side) => findRuleMatch(side.workspace, client, [governedDirectory(rule, root), rule], samplesIn(side)) ?? [],
      );
      return matches.length === 1 ? matches.flatMap((path) => turned.get(relative(root, path)) ?? []) : [];
    });
    return lone[0] ? reasonFor(lone[0], 'scope', `the only file that ${name} matches`) : [];
  });
  return [...moved, ...emptied];
}

/** The first safety net: a briefing that differs although no rule above saw why. */
export function unexplainedReasons(before: AffectedSide, after: AffectedSide): AffectedReason[] {
  const [first] = compareLaunches(before, after);
  if (!first) return [];
  const { client, cwd, target } = first.launch.briefing;
  const detail = `${client} in ${cwd}${target ? ` reading ${target}` : ''} is briefed differently`;
  return [reasonFor({ path: cwd }, 'topology', detail)];
}
