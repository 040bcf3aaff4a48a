import { isRuleFile } from '../../clients/names.js';
import { arrives } from '../../project/reach.js';
import { withChanges } from '../../tree/overlay.js';
import { relative } from '../../tree/paths.js';
import { type CheckInput, type CheckRun, runCheck } from '../engine.js';
import type { Finding } from '../finding.js';
import { locate, showDirectory } from '../sightings.js';
import { type RepairedFile, toContents } from './changes.js';

export interface Harm {
  reason: string;
  /** The file whose own text is at fault, or else the directory in which the harm shows. Both are from the root. */
  file?: string;
  dir?: string;
}

/** The way to bring in a file depends on the bridges that are there, so such a repair gets another try after others. */
export function isBridging({ rule }: Finding): boolean {
  return rule === 'parity' || rule === 'unreachable' || rule === 'shadowed';
}

export function findHarms(
  input: CheckInput,
  before: CheckRun,
  changes: RepairedFile[],
  fixed: readonly Finding[],
): { harms: Harm[]; leavesFixable: boolean } {
  const { root } = input.workspace;
  const workspace = withChanges(input.workspace, toContents(input.workspace, changes));
  const after = runCheck({ ...input, workspace, earlier: before.context });
  const renames = new Map(changes.map(({ from, to }) => [relative(root, from ?? to), relative(root, to)]));
  const known = new Set(before.findings.map(({ fingerprint }) => fingerprint));
  return {
    harms: [...findLosses(before, after, renames), ...findNewFaults(before, after, renames, fixed)],
    leavesFixable: after.findings.some((one) => one.fix !== null && (isBridging(one) || !known.has(one.fingerprint))),
  };
}

function* findLosses(before: CheckRun, after: CheckRun, renames: ReadonlyMap<string, string>): Generator<Harm> {
  const { context } = after;
  const situation = ({ client, briefing }: CheckRun['context']['launches'][number]) =>
    `${client.loader.id}@${client.version}\0${briefing.cwd}\0${briefing.target}`;
  const now = new Map(context.launches.map((launch) => [situation(launch), launch.briefing.sources]));
  for (const launch of before.context.launches) {
    const sources = now.get(situation(launch));
    if (sources === launch.briefing.sources) continue;
    const kept = new Set(sources?.filter(arrives).map(({ real_path }) => real_path));
    for (const source of launch.briefing.sources.filter(arrives)) {
      const path = renames.get(source.real_path) ?? source.real_path;
      // Scoped rules and files that load later are not accounted for in every launch.
      const mayBeLeftOut = source.status === 'conditional' || isRuleFile(locate(context, source.path));
      const isAway = mayBeLeftOut && !sources?.some(({ real_path }) => real_path === path);
      if (sources && !isAway ? kept.has(path) : context.reach.has(launch.client, locate(context, path))) continue;
      const reason = `${launch.client.loader.title} would lose ${source.path} in ${showDirectory(context, launch.cwd)}`;
      yield { reason, dir: launch.cwd === context.workspace.root ? source.path : launch.briefing.cwd };
    }
  }
}

function* findNewFaults(
  before: CheckRun,
  after: CheckRun,
  renames: ReadonlyMap<string, string>,
  fixed: readonly Finding[],
): Generator<Harm> {
  const identify = ({ rule, path }: Finding, subject: string) => `${rule}\0${renames.get(path) ?? path}\0${subject}`;
  const shown = before.traced.filter(({ finding }) => finding.severity !== 'note');
  const known = new Map(shown.map(({ finding, subject, extent }) => [identify(finding, subject), extent]));
  const meant = new Map(fixed.map((finding) => [`${finding.fingerprint} ${finding.line}`, finding]));
  const renamed = new Set([...renames].flatMap(([from, to]) => (from === to ? [] : to)));
  for (const { finding, subject, extent } of after.traced) {
    if (finding.severity === 'note' || finding.rule.startsWith('stale-')) continue;
    // The next round takes it up.
    if (finding.fix && finding.rule === 'parity' && !meant.has(`${finding.fingerprint} ${finding.line}`)) continue;
    const uncured = finding.fix && meant.get(`${finding.fingerprint} ${finding.line}`);
    const isOwn = uncured || finding.rule === 'dead-glob';
    const where = { file: isOwn ? finding.path : undefined, dir: finding.path };
    if (uncured?.clients.every((client) => finding.clients.includes(client)))
      yield { ...where, reason: 'it would not cure the fault' };
    const earlier = known.get(identify(finding, subject));
    // A file that no client loaded under its old name had nothing to lose.
    if (renamed.has(finding.path)) continue;
    if (finding.rule === 'dead-glob' && !subject.startsWith('all ')) continue;
    if (
      earlier === undefined ||
      (finding.rule === 'truncated' && extent > earlier && finding.line < lineBefore(before, finding))
    ) {
      yield {
        ...where,
        reason: `it would cause ${finding.rule} in ${finding.path}: ${finding.message.replace(/\.$/, '')}`,
      };
    }
  }
}

function lineBefore({ findings }: CheckRun, { fingerprint }: Finding): number {
  return findings.find((finding) => finding.fingerprint === fingerprint)?.line ?? 0;
}
