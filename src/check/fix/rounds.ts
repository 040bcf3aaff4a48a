// One repair can make room for another, as a bridge does for a second import. So repairs are planned until none is left.

import { groupBy } from '../../memo.js';
import { type Content, withChanges } from '../../tree/overlay.js';
import { relative } from '../../tree/paths.js';
import { type CheckInput, runCheck } from '../engine.js';
import type { Finding } from '../finding.js';
import { toContents } from './changes.js';
import { isBridging } from './harms.js';
import { type FixPlan, planFixes } from './plan.js';

const MAX_ROUNDS = 6;

export interface Rounds extends Pick<FixPlan, 'accepted' | 'refused'> {
  /** By path from the root. */
  contents: Map<string, Content | null>;
  /** For each file that is edited or renamed, the path that it has on the disk. */
  origins: Map<string, string>;
  /** Each finding of a later round without its private text. */
  concealed: Map<Finding, Finding>;
}

/** `findings` are those that were reported. A finding that a repair brings to light is taken up too. */
export function planRounds(input: CheckInput, findings: readonly Finding[]): Rounds {
  const { root } = input.workspace;
  const rounds: Rounds = { accepted: [], refused: [], contents: new Map(), origins: new Map(), concealed: new Map() };
  const reported = new Set(findings.map(({ fingerprint }) => fingerprint));
  const known = new Set(reported);
  let [now, open] = [input, findings];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { accepted, refused, changes, leavesFixable, existing } = planFixes(now, open);
    for (const fingerprint of existing) known.add(fingerprint);
    for (const { fingerprint } of open) reported.add(fingerprint);
    rounds.refused = [...rounds.refused.filter(({ finding }) => !isBridging(finding)), ...refused];
    // Two rules may ask for the same repair.
    rounds.accepted.push(
      ...[...groupBy(accepted, ({ fix }) => JSON.stringify(fix?.edits)).values()].map(([first]) => first),
    );
    if (accepted.length === 0) break;
    for (const { from, to } of changes) {
      const name = from && relative(root, from);
      const origin = name && (rounds.origins.get(name) ?? (rounds.contents.has(name) ? null : name));
      if (origin) rounds.origins.set(relative(root, to), origin);
    }
    for (const [path, content] of toContents(now.workspace, changes)) rounds.contents.set(path, content);
    if (!leavesFixable) break;
    now = { ...input, workspace: withChanges(input.workspace, rounds.contents), history: null };
    const run = runCheck(now);
    now.earlier = run.context;
    // A reference is judged by git's history, which knows nothing of these changes.
    const isOpen = (finding: Finding) =>
      known.has(finding.fingerprint)
        ? reported.has(finding.fingerprint) && isBridging(finding)
        : !finding.rule.startsWith('stale-');
    open = run.traced.flatMap(({ finding, revealed }) => (isOpen(finding) ? revealed : []));
    for (const { finding, revealed } of run.traced) if (finding.fix) rounds.concealed.set(revealed, finding);
  }
  return rounds;
}
