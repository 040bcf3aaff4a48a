import { MANIFEST_FILE } from '../manifest/names.js';
import type { Manifest } from '../manifest/types.js';
import { type Assumption, distinctAssumptions, findAssumptions } from '../predict/assumptions.js';
import { type LaunchesOptions, predictLaunches } from '../project/launches.js';
import { defineProject, type Project, type ProjectOptions } from '../project/project.js';
import { distinctGaps, filteredFiles, type Gap } from '../tree/gaps.js';
import { isInside, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { Collector, type Traced } from './collect.js';
import { listDocuments } from './documents.js';
import type { Finding, Severity } from './finding.js';
import type { History } from './history.js';
import type { FalseClaim, Fault, Rule, RuleContext } from './rule.js';
import { assumedSettingRule, describeCleared } from './rules/assumed-setting.js';
import { deadSuppressionRule, judgeSuppressions } from './rules/dead-suppression.js';
import { findUnread, notCheckedRule } from './rules/not-checked.js';
import { RULE_IDS, RULES } from './rules.js';
import { createGrader } from './severities.js';
import { Suppressions } from './suppressions.js';

export interface CheckInput extends ProjectOptions, Pick<LaunchesOptions, 'earlier'> {
  workspace: Workspace;
  manifest?: Manifest | null;
  /** The release code finds these, for a manifest that states a commit or digest. */
  falseClaims?: readonly FalseClaim[];
  history?: History | null;
}

export interface CheckRun {
  /** Sorted by place, notes included. No baseline is applied. */
  findings: Finding[];
  traced: Traced[];
  /** How many faults inline comments switched off. */
  suppressed: number;
  /** What git or the disk withheld. */
  gaps: Gap[];
  /** True when a folder or a file could not be read, so that any finding may be missing. */
  hasUnread: boolean;
  assumptions: Assumption[];
  context: RuleContext;
}

/** Applies every rule to a workspace. */
export function runCheck(input: CheckInput): CheckRun {
  const { workspace, manifest = null, settingsFrom = manifest } = input;
  const grade = createGrader(settingsFrom);
  const context = createContext(input, defineProject(workspace, manifest, input));
  const { scope } = context;

  const collector = new Collector(workspace);
  const suppressions = new Suppressions(workspace);
  const suppressed = new Set<string>();

  const report = (rule: Rule, fault: Fault) => {
    const { path, line, subject } = fault;
    if (!scope.owns(path)) return;
    const isHidden = rule !== deadSuppressionRule && suppressions.hide(rule.id, path, line);
    const graded = (severity: Severity) => grade(rule.id, relative(workspace.root, path), severity);
    const severity = graded(fault.severity ?? rule.severity);
    if (severity === 'off') return;
    const atWorst = fault.atWorst && graded(fault.atWorst);
    if (isHidden) suppressed.add(`${rule.id} ${line} ${path} ${subject}`);
    else if (!isOutsideClasses(context, fault))
      collector.add(rule, fault, severity, atWorst === 'off' ? severity : atWorst);
  };
  for (const rule of RULES) for (const fault of rule.check?.(context) ?? []) report(rule, fault);
  // A file that git withheld reads as empty, so what the rules said of it means nothing.
  collector.dropIn(new Set(workspace.withheld?.()));

  const assumptions = listAssumptions(context);
  for (const fault of findCleared(input, context, assumptions, () => collector.finish()))
    report(assumedSettingRule, fault);
  const unread = findUnread(context);
  for (const { fault } of unread) report(notCheckedRule, fault);
  const comments = context.documents.flatMap(({ path }) => suppressions.in(path));
  for (const fault of judgeSuppressions(comments, RULE_IDS)) report(deadSuppressionRule, fault);

  const traced = collector.finish();
  const filtered = workspace.filtered?.() ?? [];
  return {
    findings: traced.map(({ finding }) => finding),
    traced,
    suppressed: suppressed.size,
    gaps: distinctGaps(
      input.history?.gaps() ?? [],
      unread.map(({ gap }) => gap),
      filtered.length > 0 ? [filteredFiles(filtered)] : [],
    ),
    hasUnread: unread.length > 0,
    assumptions,
    context,
  };
}

function listAssumptions({ workspace, launches }: RuleContext): Assumption[] {
  return distinctAssumptions(
    launches.flatMap(({ client, cwd, briefing: { target, sources } }) => {
      if (Object.keys(client.declared ?? {}).length === 0) return [];
      const account = sources.map(({ path }) => resolve(workspace.root, path));
      const situation = { cwd, target: target && resolve(workspace.root, target) };
      return findAssumptions(workspace, client, situation, {
        account,
        triggers: cwd === workspace.root ? ['read'] : [],
      });
    }),
  );
}

/** Checks each client that has assumptions again without them, for the errors that they alone clear. */
function findCleared(
  input: CheckInput,
  context: RuleContext,
  assumptions: readonly Assumption[],
  found: () => Traced[],
): Fault[] {
  if (assumptions.length === 0) return [];
  const isError = ({ finding }: Traced) => finding.severity === 'error';
  const known = new Set(found().flatMap((one) => (isError(one) ? one.finding.fingerprint : [])));
  return context.clients.flatMap((client) => {
    const [first, ...rest] = assumptions.filter((one) => one.client === client.loader.id);
    if (!first) return [];
    return runCheck({ ...input, history: null, clients: [{ ...client, declared: {} }] })
      .traced.filter((one) => isError(one) && one.finding.clients.includes(first.client))
      .filter(({ finding }) => finding.path !== MANIFEST_FILE && !known.has(finding.fingerprint))
      .map((cleared) => describeCleared(context, [first, ...rest], cleared));
  });
}

function createContext({ earlier, falseClaims = [], history = null }: CheckInput, project: Project): RuleContext {
  const { scope } = project;
  const { launches, reach } = predictLaunches(project, { earlier });
  const documents = listDocuments(project, { launches, reach });
  return { ...project, ...scope, launches, reach, falseClaims, history, documents };
}

/** Once a manifest says where agents start, any other directory answers only for the files that it holds. */
function isOutsideClasses({ manifest, classes }: RuleContext, { cwd, path }: Fault): boolean {
  if (cwd === undefined || isInside(cwd, path) || !manifest?.execution_classes.length) return false;
  return !classes.some((situation) => situation.cwd === cwd);
}
