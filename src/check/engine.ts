import type { Situation } from '../briefing/loader.js';
import type { Manifest } from '../manifest/types.js';
import { isInside, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { type AskedClients, selectClients } from './clients.js';
import { Collector, type Traced } from './collect.js';
import { isForeign } from './directories.js';
import { listDocuments } from './documents.js';
import type { Finding } from './finding.js';
import type { History } from './history.js';
import { surveyLaunches } from './launches.js';
import type { Fault, Rule, RuleContext, StatedFault } from './rule.js';
import { deadSuppressionRule, judgeSuppressions } from './rules/dead-suppression.js';
import { RULES } from './rules.js';
import { defineScope, type Scope } from './scope.js';
import { createGrader } from './severities.js';
import { Suppressions } from './suppressions.js';

export interface CheckInput {
  workspace: Workspace;
  manifest?: Manifest | null;
  /** They are found by the release code, and only for a manifest that states a commit or digest. */
  stated?: readonly StatedFault[];
  history?: History | null;
  /** An absolute view path. By default, the root. */
  dir?: string;
  clients?: AskedClients;
  /** The manifest whose `check` section applies, when that is not `manifest`. */
  settingsFrom?: Manifest | null;
}

export interface CheckRun {
  /** Sorted by place, notes included. No baseline is applied. */
  findings: Finding[];
  traced: Traced[];
  /** How many faults inline comments switched off. */
  suppressed: number;
  context: RuleContext;
  scope: Scope;
}

/** Applies every rule to a workspace. */
export function runCheck(input: CheckInput): CheckRun {
  const { workspace, manifest = null, settingsFrom = manifest, dir = workspace.root } = input;
  const grade = createGrader(settingsFrom);
  const { exclude = [], include = [] } = settingsFrom?.check ?? {};
  const launched = (manifest?.execution_classes ?? []).map(({ cwd }) => cwd).filter((cwd) => isForeign(`${cwd}/`));
  const scope = defineScope(workspace, { dir, exclude, include: [...include, ...launched] });
  const context = createContext(input, scope);

  const collector = new Collector(workspace);
  const suppressions = new Suppressions(workspace);
  const suppressed = new Set<string>();

  const report = (rule: Rule, fault: Fault) => {
    const { path, line, subject } = fault;
    if (!scope.owns(path)) return;
    const isHidden = rule !== deadSuppressionRule && suppressions.hide(rule.id, path, line);
    const severity = grade(rule.id, relative(workspace.root, path), fault.severity ?? rule.severity);
    if (severity === 'off') return;
    if (isHidden) suppressed.add(`${rule.id} ${line} ${path} ${subject}`);
    else if (!isOutsideClasses(context, fault)) collector.add(rule.id, fault, severity);
  };
  for (const rule of RULES) for (const fault of rule.check?.(context) ?? []) report(rule, fault);
  const comments = context.documents.flatMap(({ path }) => suppressions.in(path));
  const ids = RULES.map(({ id }) => id);
  for (const fault of judgeSuppressions(comments, ids)) report(deadSuppressionRule, fault);

  const traced = collector.finish();
  return { findings: traced.map(({ finding }) => finding), traced, suppressed: suppressed.size, context, scope };
}

function createContext(input: CheckInput, scope: Scope): RuleContext {
  const { workspace, manifest = null, history = null, clients: asked } = input;
  const clients = selectClients(workspace, scope, manifest, asked);
  const { launches, reach } = surveyLaunches(workspace, clients, scope, listDeclared(workspace, manifest));
  return {
    workspace,
    manifest,
    stated: input.stated ?? [],
    clients,
    history,
    files: scope.files,
    documents: listDocuments(workspace, scope, clients, reach),
    launches,
    reach,
    owns: scope.owns,
  };
}

/** A class whose directory is gone is left to `declared-reference`. */
function listDeclared({ view, root }: Workspace, manifest: Manifest | null): Situation[] {
  return (manifest?.execution_classes ?? [])
    .map(({ cwd, target_path }) => ({
      cwd: view.realPath(resolve(root, cwd)),
      target: target_path === undefined ? null : resolve(root, target_path),
    }))
    .filter(({ cwd }) => view.isDir(cwd) && isInside(root, cwd));
}

/** Once a manifest says where agents start, any other directory answers only for the files that it holds. */
function isOutsideClasses({ manifest, workspace }: RuleContext, { cwd, path }: Fault): boolean {
  if (cwd === undefined || isInside(cwd, path) || !manifest?.execution_classes.length) return false;
  return !listDeclared(workspace, manifest).some((situation) => situation.cwd === cwd);
}
