import type { ClientChoice } from '../../clients/model/loader.js';
import { isRuleFile } from '../../clients/names.js';
import { selectClients } from '../../project/clients.js';
import { arrives } from '../../project/reach.js';
import { defineScope } from '../../project/scope.js';
import { describeGap } from '../../tree/gaps.js';
import { withChanges } from '../../tree/overlay.js';
import { relative } from '../../tree/paths.js';
import { type CheckInput, type CheckRun, runCheck } from '../engine.js';
import type { Finding } from '../finding.js';
import { locate, showDirectory } from '../sightings.js';
import { type RepairedFile, resolveEdits, toContents } from './changes.js';

export interface FixPlan {
  accepted: Finding[];
  refused: { finding: Finding; reason: string }[];
  changes: RepairedFile[];
}

/**
 * Chooses the fixes that are safe. Each set of them is tried on a copy in memory, where every client is predicted
 * again. A set that does harm is halved until the fixes at fault are found. `findings` must be revealed ones.
 */
export function planFixes(input: CheckInput, findings: readonly Finding[]): FixPlan {
  const plan: FixPlan = { accepted: [], refused: [], changes: [] };
  const fixable = findings.filter(({ fix }) => fix !== null);
  if (fixable.length === 0) return plan;
  // The whole repository and every client in use are judged, even when only some were asked about.
  const whole = { ...input, dir: input.workspace.root, history: null, clients: listConcerned(input) };
  const before = runCheck(whole);
  if (before.hasUnread) {
    const reason = `it could harm what was not checked: ${before.gaps.map(describeGap).join('; ')}`;
    return { ...plan, refused: fixable.map((finding) => ({ finding, reason })) };
  }

  const attempt = (group: readonly Finding[]): void => {
    const [only] = group;
    if (!only) return;
    const edits = [...plan.accepted, ...group].flatMap(({ fix }) => fix?.edits ?? []);
    const changes = resolveEdits(input.workspace, edits);
    const harm = typeof changes === 'string' ? changes : findHarm(whole, before, changes, group);
    if (harm === null) {
      plan.accepted.push(...group);
      plan.changes = changes as RepairedFile[];
    } else if (group.length === 1) {
      plan.refused.push({ finding: only, reason: harm });
    } else {
      attempt(group.slice(0, group.length >> 1));
      attempt(group.slice(group.length >> 1));
    }
  };
  attempt(fixable);
  return plan;
}

function listConcerned({ workspace, manifest = null, clients }: CheckInput): ClientChoice[] {
  const scope = defineScope(workspace, { dir: workspace.root, exclude: [], include: [] });
  const pinned = selectClients(workspace, scope, manifest);
  const evident = selectClients(workspace, scope, null).filter(
    ({ loader }) => !pinned.some((one) => one.loader === loader),
  );
  const all = [...selectClients(workspace, scope, manifest, clients), ...pinned, ...evident];
  return [...new Map(all.map((choice) => [`${choice.loader.id}@${choice.version}`, choice])).values()];
}

function findHarm(
  input: CheckInput,
  before: CheckRun,
  changes: RepairedFile[],
  fixed: readonly Finding[],
): string | null {
  const { root } = input.workspace;
  const after = runCheck({ ...input, workspace: withChanges(input.workspace, toContents(input.workspace, changes)) });
  const renames = new Map(changes.map(({ from, to }) => [relative(root, from ?? to), relative(root, to)]));
  return findLoss(before, after, renames) ?? findNewFault(before, after, renames, fixed);
}

function findLoss(before: CheckRun, after: CheckRun, renames: ReadonlyMap<string, string>): string | null {
  const { context } = after;
  const situation = ({ client, briefing }: CheckRun['context']['launches'][number]) =>
    `${client.loader.id}@${client.version}\0${briefing.cwd}\0${briefing.target}`;
  const now = new Map(context.launches.map((launch) => [situation(launch), launch.briefing.sources]));
  for (const launch of before.context.launches) {
    const sources = now.get(situation(launch));
    const kept = new Set(sources?.filter(arrives).map(({ real_path }) => real_path));
    for (const source of launch.briefing.sources.filter(arrives)) {
      const path = renames.get(source.real_path) ?? source.real_path;
      // Scoped rules and files that load later are not accounted for in every launch.
      const mayBeLeftOut = source.status === 'conditional' || isRuleFile(locate(context, source.path));
      const isAway = mayBeLeftOut && !sources?.some(({ real_path }) => real_path === path);
      if (sources && !isAway ? kept.has(path) : context.reach.has(launch.client, locate(context, path))) continue;
      return `${launch.client.loader.title} would lose ${source.path} in ${showDirectory(context, launch.cwd)}`;
    }
  }
  return null;
}

/** These say that text would no longer arrive, although its file is still found. */
const LOSSES = new Set(['truncated', 'dead-glob', 'broken-import', 'import-depth', 'unreachable']);

function findNewFault(
  before: CheckRun,
  after: CheckRun,
  renames: ReadonlyMap<string, string>,
  fixed: readonly Finding[],
): string | null {
  const identify = ({ rule, path }: Finding, subject: string) => `${rule}\0${renames.get(path) ?? path}\0${subject}`;
  const known = new Map(before.traced.map(({ finding, subject, extent }) => [identify(finding, subject), extent]));
  const meant = new Map(fixed.map((finding) => [`${finding.fingerprint} ${finding.line}`, finding]));
  const renamed = new Set([...renames].flatMap(([from, to]) => (from === to ? [] : to)));
  for (const { finding, subject, extent } of after.traced) {
    if (finding.severity === 'note' || finding.rule.startsWith('stale-')) continue;
    const uncured = finding.fix && meant.get(`${finding.fingerprint} ${finding.line}`);
    if (uncured?.clients.every((client) => finding.clients.includes(client))) return 'it would not cure the fault';
    const earlier = known.get(identify(finding, subject));
    // A file that no client loaded under its old name had nothing to lose.
    if (!LOSSES.has(finding.rule) || renamed.has(finding.path)) continue;
    if (finding.rule === 'dead-glob' && !subject.startsWith('all ')) continue;
    if (
      earlier === undefined ||
      (finding.rule === 'truncated' && extent > earlier && finding.line < lineBefore(before, finding))
    ) {
      return `it would cause ${finding.rule} in ${finding.path}: ${finding.message.replace(/\.$/, '')}`;
    }
  }
  return null;
}

function lineBefore({ findings }: CheckRun, { fingerprint }: Finding): number {
  return findings.find((finding) => finding.fingerprint === fingerprint)?.line ?? 0;
}
