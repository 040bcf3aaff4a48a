// Changes that move the resolved graph: its own files, the roots and folders around them, and scoped files.

import { isSame, pairUp } from '../../briefing/pairing.js';
import { type Briefing, isSent } from '../../briefing/types.js';
import { isInstructionLike, isRuleFile } from '../../clients/names.js';
import { predict } from '../../predict/predict.js';
import { isForeign } from '../../project/directories.js';
import { parentsOf } from '../../storage/paths.js';
import { splitGlobList } from '../../text/globs.js';
import { stringsOf } from '../../text/structured.js';
import { basename, child, relative, resolve } from '../../tree/paths.js';
import { globMatcher, hasInstructionName } from '../candidate/files.js';
import type { FileChange } from './changes.js';
import type { AffectedReason } from './reason.js';
import { type AffectedSide, launchKey, pathsOf, reasonFor } from './side.js';

/** Each moved file is put to every client's loader. With more than this, the answer is "affected". */
export const MAX_MOVES = 2000;

export function sourceReasons(
  changes: readonly FileChange[],
  before: AffectedSide,
  after: AffectedSide,
): AffectedReason[] {
  const sides = [before, after];
  const imported = new Set(
    sides.flatMap(({ briefings }) => briefings.flatMap(({ imports }) => imports.map(({ to }) => to))),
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
    return names.some(looksLike) ? reasonFor(one, 'instruction') : [];
  });
}

export function topologyReasons(
  changes: readonly FileChange[],
  before: AffectedSide,
  after: AffectedSide,
): AffectedReason[] {
  const sides = [before, after];
  const markers = new Set(
    sides.flatMap(({ terms, briefings }) => [
      ...terms.trust_root_markers,
      ...briefings.flatMap(({ settings }) =>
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

export function scopeReasons(
  changes: readonly FileChange[],
  before: AffectedSide,
  after: AffectedSide,
): AffectedReason[] {
  const awaited = (side: AffectedSide) =>
    side.briefings.flatMap(({ sources }) => sources.filter(({ status }) => status === 'conditional'));
  if (awaited(before).length + awaited(after).length === 0) return [];
  const moves = changes.filter(({ change }) => change === 'renamed');
  if (moves.length > MAX_MOVES)
    return [{ path: null, kind: 'unknown', change: null, from: null, detail: `more than ${MAX_MOVES} files moved` }];

  const moved = moves.flatMap((one) => {
    const [old, now] = [loadedBy(before, one.from ?? one.path), loadedBy(after, one.path)];
    const rule = [...old, ...now].find((path) => isRuleFile(`/${path}`) || old.includes(path) !== now.includes(path));
    return rule ? reasonFor(one, 'scope', `${rule} applies to it`) : [];
  });
  // A rule also changes when it gets its first file, or loses its last.
  const rules = new Map(
    [before, after]
      .flatMap(awaited)
      .flatMap(({ path, reason, scope }) => (reason === 'awaits-scope' && scope ? [[scope, path] as const] : [])),
  );
  const emptied = [...rules].flatMap(([scope, rule]) => {
    const matches = globMatcher(splitGlobList(scope));
    const one = changes.find(({ change, path }) => (change === 'added' || change === 'removed') && matches(path));
    const holdsMatch = ({ workspace }: AffectedSide) =>
      workspace.files().some((path) => matches(relative(workspace.root, path)));
    return one && holdsMatch(before) !== holdsMatch(after)
      ? reasonFor(one, 'scope', `the only file that ${rule} matches`)
      : [];
  });
  return [...moved, ...emptied];
}

/** The files that any client loads only because this one is read. */
function loadedBy({ workspace, choices }: AffectedSide, path: string): string[] {
  const situation = { cwd: workspace.root, target: resolve(workspace.root, path) };
  return choices
    .flatMap((choice) => predict(workspace, choice, situation, { account: [] }).sources)
    .flatMap((source) =>
      isSent(source) && (source.phase === 'lazy' || source.reason === 'target-in-scope') ? source.path : [],
    );
}

/** The safety net: a briefing that differs although no rule above saw why. */
export function unexplainedReasons(before: AffectedSide, after: AffectedSide): AffectedReason[] {
  const stateOf = ({ hashes, project_root, sources }: Briefing) => [
    hashes,
    project_root,
    sources.filter(({ status }) => status === 'conditional').map(({ path, triggers = [] }) => [path, triggers]),
  ];
  const moved = pairUp(before.briefings, after.briefings, launchKey).find(
    (pair) => pair.before && pair.after && !isSame(stateOf(pair.before), stateOf(pair.after)),
  );
  return moved
    ? [
        {
          path: moved.after?.cwd ?? null,
          kind: 'topology',
          change: null,
          from: null,
          detail: `${moved.key} is briefed differently`,
        },
      ]
    : [];
}
