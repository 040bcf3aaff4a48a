// Predicts the launches of a project's plan. Each accounts for few files, so that the whole stays small.
import { type Briefing, isSent, type Source } from '../briefing/types.js';
import { listInstructionFiles } from '../clients/inventory.js';
import type { ClientChoice, Situation } from '../clients/model/loader.js';
import { isRuleFile } from '../clients/names.js';
import { BriefedError } from '../errors.js';
import { ALL_WAITING, type PredictOptions, predict } from '../predict/predict.js';
import { count } from '../text/words.js';
import { chain, relative, resolve } from '../tree/paths.js';
import { compareReads, type ReadSet } from '../tree/read-set.js';
import type { Workspace } from '../tree/workspace.js';
import { type LaunchPlan, listRuleTargets, planLaunches, type Standing } from './launch-plan.js';
import type { Project } from './project.js';
import { arrives, Reach } from './reach.js';

/** For one client. A root file's imports are followed again from each directory. */
const MAX_IMPORTS_IN_ALL = 200_000;

export interface Launch {
  client: ClientChoice;
  cwd: string;
  standing: Standing;
  /** The rule file whose scope this launch tries, by reading a file that it should match. */
  tries?: string;
  briefing: Briefing;
  /** All that the prediction depends on, beside what `question` holds. */
  reads: ReadSet;
  question: string;
}

export interface Launches {
  workspace: Workspace;
  launches: Launch[];
  reach: Reach;
}

export interface LaunchesOptions {
  /** The launches of the same repository before an edit. Those whose reads the edit misses are not predicted again. */
  earlier?: Launches;
  /** Also launch at the root and touch every directory in every way, to meet all that can load later. */
  touchesAll?: boolean;
}

/** The launches of one client, while they are being predicted. */
interface ClientRun {
  project: Project;
  plan: LaunchPlan;
  launch(place: Pick<Launch, 'standing' | 'tries'>, situation: Situation, options: PredictOptions): Launch;
}

export function predictLaunches(project: Project, { earlier, touchesAll }: LaunchesOptions = {}): Launches {
  const { workspace, scope } = project;
  const { root, view } = workspace;
  const plan = planLaunches(project);
  const known = new Map(earlier?.launches.map((launch) => [launch.question, launch]));
  const stillHolds = earlier && compareReads(earlier.workspace, workspace);
  const result: Launches = { workspace, launches: [], reach: new Reach(workspace) };

  for (const client of project.clients) {
    const { loader, version, declared } = client;
    let imports = 0;
    const launch: ClientRun['launch'] = (place, situation, asked) => {
      // Only the root has anything below it to wait for that no other launch accounts for.
      const options: PredictOptions = { triggers: situation.cwd === root ? ['read'] : [], ...asked };
      const question = JSON.stringify([loader.id, version, declared ?? {}, client.model, situation, options]);
      const old = known.get(question);
      const [briefing, reads] =
        old && stillHolds?.(old.reads)
          ? [old.briefing, old.reads]
          : view.record(() => predict(workspace, client, situation, options));
      imports += briefing.imports.length;
      if (imports > MAX_IMPORTS_IN_ALL) {
        throw new BriefedError(
          'too-many-imports',
          `${loader.title} follows more than ${count(MAX_IMPORTS_IN_ALL, 'import')} over all launch directories, which is the most that briefed follows; check one directory at a time`,
        );
      }
      const made = { ...place, client, cwd: situation.cwd, briefing, reads, question };
      result.reach.add(client, briefing);
      result.launches.push(made);
      return made;
    };
    const missed = launchEverywhere({ project, plan, launch });
    const atRoot = { standing: plan.directories.find(({ cwd }) => cwd === root)?.standing ?? 'likely' };
    const account = touchesAll
      ? listInstructionFiles(workspace).filter(scope.counts)
      : missed.filter((path) => !result.reach.has(client, path));
    if (account.length > 0) launch(atRoot, { cwd: root }, { account, ...(touchesAll && { triggers: undefined }) });
  }
  return result;
}

/** Returns the files that a launch in their own directory misses, and that one at the root may find on its way down. */
function launchEverywhere(run: ClientRun): string[] {
  const { project, plan, launch } = run;
  const { root } = project.workspace;
  /** By directory, the files other than rules that a launch there sends. A launch below should send them too. */
  const inherited = new Map<string, string[]>();
  const accountIn = (cwd: string) =>
    chain(root, cwd).flatMap((dir) => (dir === cwd ? plan.filesIn(dir) : (inherited.get(dir) ?? [])));
  const missed: string[] = [];
  let rootSettings: string | undefined;

  for (const { cwd, standing } of plan.directories) {
    const { briefing } = launch({ standing }, { cwd }, { account: accountIn(cwd), omitsWaiting: ALL_WAITING });
    const settings = JSON.stringify(briefing.settings);
    rootSettings ??= settings;
    const own = new Set(plan.filesIn(cwd));
    const sent: string[] = [];
    for (const source of briefing.sources) {
      const path = resolve(root, source.path);
      if (!own.has(path)) continue;
      if (isSent(source) && !isRuleFile(path)) sent.push(path);
      const isFinal = source.reason === 'name-not-read' && settings === rootSettings;
      if (!arrives(source) && !isFinal && cwd !== root) missed.push(path);
      if (source.reason === 'awaits-scope') tryRule(run, cwd, standing, source);
    }
    inherited.set(cwd, sent);
  }
  for (const situation of plan.classes)
    launch({ standing: 'declared' }, situation, { account: accountIn(situation.cwd) });
  if (plan.ordinary) launch({ standing: 'possible' }, { cwd: plan.ordinary }, { account: accountIn(plan.ordinary) });
  return missed;
}

function tryRule({ project: { workspace }, launch }: ClientRun, cwd: string, standing: Standing, rule: Source): void {
  const tries = resolve(workspace.root, rule.path);
  for (const target of listRuleTargets(workspace, tries)) {
    const { briefing } = launch({ standing, tries }, { cwd, target }, { account: [], omitsWaiting: ALL_WAITING });
    if (briefing.sources.some((one) => one.path === rule.path && isSent(one))) return;
  }
}

/** The files that a client loads only because `target` is read. This asks the client's own loader what a rule matches. */
export function listLoadedBy(workspace: Workspace, client: ClientChoice, cwd: string, target: string): string[] {
  const { sources } = predict(workspace, client, { cwd, target }, { account: [], omitsWaiting: ALL_WAITING });
  return sources.flatMap((source) =>
    isSent(source) && (source.phase === 'lazy' || source.reason === 'target-in-scope') ? source.path : [],
  );
}

/** The first of `targets` for which a client loads a rule. */
export function findRuleMatch(
  workspace: Workspace,
  client: ClientChoice,
  [cwd, rule]: [cwd: string, rule: string],
  targets: readonly string[],
): string | undefined {
  return targets.find((target) =>
    listLoadedBy(workspace, client, cwd, target).includes(relative(workspace.root, rule)),
  );
}
