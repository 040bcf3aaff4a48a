// The launches of both sides' plans, as situations that can be put to each.
import type { ClientChoice, Situation } from '../clients/model/loader.js';
import { isRuleFile } from '../clients/names.js';
import { listRuleTargets, planLaunches } from '../project/launch-plan.js';
import { findRuleMatch } from '../project/launches.js';
import { ancestors, comparePaths, dirname, isInside, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { OpenedSides, Pair } from './sides.js';
import type { SuccessorOf } from './successors.js';

/** Paths are from the root. */
export interface ComparedLaunch {
  cwd: string;
  target: string | null;
  /** The files that are compared here even if they only wait for a touch. */
  awaited: ReadonlySet<string>;
  /** The files to account for, so that each has a reason on both sides. */
  account: readonly string[];
  /** Set when the launch is only there to see what a scoped rule imports. */
  importsOnly?: boolean;
  /** The outermost directory on the way to `cwd` that one side lacks. */
  lacking?: string;
}

export function listLaunches(
  { before, after, dir }: OpenedSides,
  pairs: readonly Pair<ClientChoice>[],
  successorOf: SuccessorOf,
): ComparedLaunch[] {
  const clients = [...new Set(pairs.flatMap((pair) => [pair.before, pair.after]))];
  const sides = [...new Set([before, after])].map((side) => ({ ...side, plan: planLaunches({ ...side, clients }) }));
  const { root } = after.workspace;
  const nameOf = (path: string) => relative(root, path);
  // Under its new name, such as docs/claude.md, a file may pass for an ordinary page and be out of scope.
  const gather = (filesOf: (side: (typeof sides)[number]) => readonly string[]) => [
    ...new Set(
      sides
        .flatMap(filesOf)
        .map(nameOf)
        .flatMap((name) => [name, successorOf(name) ?? name]),
    ),
  ];

  const dirs = new Set([resolve(root, dir)]);
  const touching = new Map<string, ComparedLaunch>();
  const touch = (cwd: string, target: string, importsOnly?: true) => {
    const key = `${cwd}\0${target}`;
    if (importsOnly && touching.has(key)) return;
    const account = gather(({ plan }) => plan.filesOnTheWay(dirname(target)).filter((path) => !isRuleFile(path)));
    touching.set(key, { cwd: nameOf(cwd), target: nameOf(target), importsOnly, awaited: new Set(), account });
  };
  for (const { workspace, plan } of sides) {
    for (const { cwd } of plan.directories) {
      dirs.add(cwd);
      for (const rule of plan.filesIn(cwd).filter(isRuleFile)) {
        const targets = listRuleTargets(workspace, rule);
        const matches =
          targets.length < 2 ? targets : clients.map((one) => findRuleMatch(workspace, one, [cwd, rule], targets));
        for (const target of matches) if (target) touch(cwd, target, true);
      }
    }
    for (const { cwd, target } of plan.classes) {
      dirs.add(cwd);
      if (target) touch(cwd, target);
    }
  }

  const plain = [...dirs].sort(comparePaths).map((cwd): ComparedLaunch => {
    const everything = nameOf(cwd) === dir ? gather(({ scope }) => scope.files) : undefined;
    const awaited = new Set(everything ?? gather(({ plan }) => plan.filesIn(cwd)));
    return {
      cwd: nameOf(cwd),
      target: null,
      awaited,
      account: everything ?? gather(({ plan }) => plan.filesOnTheWay(cwd)),
    };
  });
  const isLacking = (at: string) => sides.some(({ workspace }) => !workspace.view.isDir(root + at));
  return [...plain, ...touching.values()]
    .filter(({ cwd }) => isInside(resolve('/', dir), resolve('/', cwd)))
    .map((launch) => ({
      ...launch,
      lacking: ancestors(resolve('/', launch.cwd)).slice(0, -1).findLast(isLacking)?.slice(1),
    }));
}

/** A directory that one side lacks gets there what its nearest parent gets. */
export function placeLaunch({ view, root }: Workspace, launch: ComparedLaunch): [Situation, { account: string[] }] {
  const nearest = ancestors(resolve(root, launch.cwd)).find((dir) => view.isDir(dir)) ?? root;
  const account = launch.account
    .map((path) => resolve(root, path))
    .filter((path) => view.entryKind(path) !== 'missing');
  const target = launch.target && resolve(root, launch.target);
  return [{ cwd: view.realPath(nearest), target }, { account }];
}
