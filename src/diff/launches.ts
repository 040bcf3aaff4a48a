// Where to launch, so that every text that can reach a client is compared at least once.

import { conceal } from '../briefing/conceal.js';
import type { Briefing } from '../briefing/types.js';
import type { ClientChoice, Situation } from '../clients/model/loader.js';
import { readText } from '../clients/model/parts.js';
import { governedDirectory, isRuleFile } from '../clients/names.js';
import { type PredictOptions, predict } from '../predict/predict.js';
import { listLaunchDirectories } from '../project/directories.js';
import { scopePatterns } from '../project/rule-scopes.js';
import { ancestors, comparePaths, isInside, relative, resolve } from '../tree/paths.js';
import type { OpenedSides, Pair, Side } from './sides.js';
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
  sides: OpenedSides,
  clients: readonly Pair<ClientChoice>[],
  successorOf: SuccessorOf,
): ComparedLaunch[] {
  const { before, after, dir } = sides;
  const isAsked = (cwd: string) => isInside(resolve('/', dir), resolve('/', cwd));
  const choices = clients.flatMap((pair) => [pair.before, pair.after]);
  const filesIn = new Map<string, Set<string>>();
  const dirs = new Set([dir]);
  const targets = new Map<string, Pick<ComparedLaunch, 'cwd' | 'target' | 'importsOnly'>>();

  for (const { workspace, scope, manifest } of new Set([before, after])) {
    const { root, view } = workspace;
    for (const found of listLaunchDirectories(workspace, choices, scope.counts)) dirs.add(relative(root, found));
    for (const path of scope.files) {
      const cwd = relative(root, governedDirectory(path, root));
      filesIn.set(cwd, (filesIn.get(cwd) ?? new Set<string>()).add(relative(root, path)));
      // Under its new name, such as docs/claude.md, a file may pass for an ordinary page and be out of scope.
      const successor = successorOf(relative(root, path));
      if (successor) filesIn.get(cwd)?.add(successor);
      if (!isRuleFile(path) || !/(?:^|\s)@[\w.]/.test(readText(view, path))) continue;
      const [sample] = scopePatterns(workspace, path).flatMap(({ samples }) => samples ?? []);
      const target = sample && relative(root, sample);
      if (target && !targets.has(`${cwd}\0${target}`))
        targets.set(`${cwd}\0${target}`, { cwd, target, importsOnly: true });
    }
    for (const { cwd, target_path: target } of manifest?.execution_classes ?? []) {
      dirs.add(cwd);
      if (target !== undefined) targets.set(`${cwd}\0${target}`, { cwd, target });
    }
  }

  const everything = [...filesIn.values()].flatMap((files) => [...files]);
  const onTheWay = (cwd: string) =>
    ancestors(resolve('/', cwd)).flatMap((at) => [...(filesIn.get(relative('/', at)) ?? [])]);
  const plain = [...dirs].sort(comparePaths).map((cwd) => ({
    cwd,
    target: null,
    awaited: cwd === dir ? new Set(everything) : (filesIn.get(cwd) ?? new Set<string>()),
    account: cwd === dir ? everything : onTheWay(cwd),
  }));
  const touching = [...targets.values()].map((launch) => ({
    ...launch,
    awaited: new Set<string>(),
    account: onTheWay(launch.target ?? '.'),
  }));
  const isLacking = (at: string) => [before, after].some(({ workspace: { view, root } }) => !view.isDir(root + at));
  return [...plain, ...touching]
    .filter(({ cwd }) => isAsked(cwd))
    .map((launch) => ({
      ...launch,
      lacking: ancestors(resolve('/', launch.cwd)).slice(0, -1).findLast(isLacking)?.slice(1),
    }));
}

export function predictLaunch(side: Side, client: ClientChoice, launch: ComparedLaunch): Briefing {
  return conceal(side.workspace, predict(side.workspace, client, ...placeLaunch(side, launch)));
}

/** A directory that one side lacks gets there what its nearest parent gets. */
export function placeLaunch({ workspace }: Side, launch: ComparedLaunch): [Situation, PredictOptions] {
  const { view, root } = workspace;
  const nearest = ancestors(resolve(root, launch.cwd)).find((dir) => view.isDir(dir)) ?? root;
  const account = launch.account
    .map((path) => resolve(root, path))
    .filter((path) => view.entryKind(path) !== 'missing');
  const target = launch.target && resolve(root, launch.target);
  return [{ cwd: view.realPath(nearest), target }, { account }];
}
