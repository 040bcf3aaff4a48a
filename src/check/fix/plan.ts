import type { ClientChoice } from '../../clients/model/loader.js';
import { governedDirectory } from '../../clients/names.js';
import { groupBy } from '../../memo.js';
import { defineProject } from '../../project/project.js';
import { describeGap } from '../../tree/gaps.js';
import { ancestors, resolve } from '../../tree/paths.js';
import { type CheckInput, runCheck } from '../engine.js';
import type { Finding } from '../finding.js';
import { type RepairedFile, resolveEdits } from './changes.js';
import { findHarms, type Harm, isBridging } from './harms.js';

export interface FixPlan {
  accepted: Finding[];
  refused: { finding: Finding; reason: string }[];
  changes: RepairedFile[];
  /** True when another round could repair more after these changes. */
  leavesFixable: boolean;
  /** The fingerprints of all the findings before them, reported or not. */
  existing: string[];
}

/**
 * Chooses the fixes that are safe. Each set of them is tried on a copy in memory, where every client is predicted
 * again. Where a set does harm, the fixes beside each harm are refused, and the rest is tried again. `findings` must be revealed ones.
 */
export function planFixes(input: CheckInput, findings: readonly Finding[]): FixPlan {
  const plan: FixPlan = { accepted: [], refused: [], changes: [], leavesFixable: false, existing: [] };
  const fixable = findings.filter(({ fix }) => fix !== null);
  if (fixable.length === 0) return plan;
  const { named } = defineProject(input.workspace, input.manifest ?? null, input);
  // The whole repository and every client in use are judged, even when only some were asked about.
  const whole = { ...input, dir: input.workspace.root, history: null, clients: listConcerned(input), named };
  const before = runCheck(whole);
  plan.existing = before.findings.map(({ fingerprint }) => fingerprint);
  if (before.hasUnread) {
    const reason = `it could harm what was not checked: ${before.gaps.map(describeGap).join('; ')}`;
    return { ...plan, refused: fixable.map((finding) => ({ finding, reason })) };
  }

  const refuse = (finding: Finding, reason: string) => plan.refused.push({ finding, reason });
  const editsOf = (group: readonly Finding[]) => group.flatMap(({ fix }) => fix?.edits ?? []);
  const attempt = (group: readonly PlacedFix[]): void => {
    const findings = group.map(({ finding }) => finding);
    if (findings.length === 0) return;
    const changes = resolveEdits(input.workspace, editsOf([...plan.accepted, ...findings]));
    const { harms, leavesFixable } =
      typeof changes === 'string'
        ? { harms: [{ reason: changes }], leavesFixable: true }
        : findHarms(whole, before, changes, findings);
    if (harms.length === 0) {
      plan.accepted.push(...findings);
      plan.leavesFixable = leavesFixable;
      plan.changes = changes as RepairedFile[];
      return;
    }
    const blamed = blame(group, harms);
    for (const [{ finding }, reason] of blamed) refuse(finding, reason);
    for (const part of blamed.size > 0 ? [group.filter((one) => !blamed.has(one))] : split(group)) attempt(part);
  };
  const possible = fixable.filter((finding) => {
    const alone = resolveEdits(input.workspace, editsOf([finding]));
    return typeof alone !== 'string' || !refuse(finding, alone);
  });
  attempt(place(possible));
  // A repair that harms one client must not keep the others from theirs.
  const joined = new Map(before.traced.map(({ finding, repairs }) => [finding.fingerprint, repairs]));
  const refused = [...plan.refused];
  const parts = refused.flatMap(({ finding }) => {
    const own = (joined.get(finding.fingerprint) ?? []).filter(({ description }) =>
      finding.fix?.description.split('; ').includes(description),
    );
    return isBridging(finding) && own.length > 1 ? own.map((fix) => ({ ...finding, fix })) : [];
  });
  attempt(place(parts));
  plan.refused = refused;
  const order = new Map(fixable.map((finding, index) => [finding, index]));
  plan.accepted.sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
  plan.refused.sort((a, b) => (order.get(a.finding) ?? 0) - (order.get(b.finding) ?? 0));
  return plan;
}

/** A fix, with the directory that its file instructs, as a path from `/`. */
interface PlacedFix {
  finding: Finding;
  dir: string;
  depth: number;
  /** The fix's place among the fixes of that directory. */
  ordinal: number;
}

function place(findings: readonly Finding[]): PlacedFix[] {
  return [...groupBy(findings, ({ path }) => governedDirectory(`/${path}`, '/'))].flatMap(([dir, own]) =>
    own.map((finding, ordinal) => ({ finding, dir, depth: ancestors(dir).length, ordinal })),
  );
}

/** The fixes that alone can have done one of the harms. Those at one depth lie in subtrees that do not meet. */
function blame(group: readonly PlacedFix[], harms: readonly Harm[]): Map<PlacedFix, string> {
  const blamed = new Map<PlacedFix, string>();
  if (group.some(({ depth }) => depth !== group[0]?.depth)) return blamed;
  const [byFile, byDirectory] = [groupBy(group, ({ finding }) => finding.path), groupBy(group, ({ dir }) => dir)];
  for (const { reason, file, dir } of harms) {
    const above = dir === undefined ? [] : ancestors(resolve('/', dir)).flatMap((at) => byDirectory.get(at) ?? []);
    const [suspect, other] = (file && byFile.get(file)) || (above.length > 0 ? above : group);
    if (suspect && !other && !blamed.has(suspect)) blamed.set(suspect, reason);
  }
  return blamed;
}

/** Two halves: by depth, else so that fewer fixes share a directory, else by their order. */
function split(group: readonly PlacedFix[]): PlacedFix[][] {
  const measures = [
    (one: PlacedFix) => one.depth,
    (one: PlacedFix) => one.ordinal,
    (one: PlacedFix) => group.indexOf(one),
  ];
  const measure = measures.find((of) => group.some((one) => of(one) !== of(group[0] as PlacedFix))) ?? (() => 0);
  const values = [...new Set(group.map(measure))].sort((a, b) => a - b);
  const middle = values[values.length >> 1] ?? 0;
  return [group.filter((one) => measure(one) < middle), group.filter((one) => measure(one) >= middle)];
}

function listConcerned({ workspace, manifest = null, clients }: CheckInput): ClientChoice[] {
  const [pinned = [], asked = []] = [undefined, clients].map(
    (one) => defineProject(workspace, manifest, { clients: one }).clients,
  );
  const evident = defineProject(workspace, null).clients.filter(
    ({ loader }) => !pinned.some((one) => one.loader === loader),
  );
  return [
    ...new Map(
      [...asked, ...pinned, ...evident].map((choice) => [`${choice.loader.id}@${choice.version}`, choice]),
    ).values(),
  ];
}
