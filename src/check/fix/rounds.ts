// One repair can make room for another, as a bridge does for a second import. So repairs are planned until none is left.

import { groupBy } from '../../memo.js';
import { type Content, withChanges } from '../../tree/overlay.js';
import { relative } from '../../tree/paths.js';
import { type CheckInput, runCheck } from '../engine.js';
import type { Finding } from '../finding.js';
import { toContents } from './changes.js';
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

/** `known` has the fingerprints of all the findings before any repair, and `findings` are those that were reported. */
export function planRounds(input: CheckInput, findings: readonly Finding[], known: ReadonlySet<string>): Rounds {
  const { root } = input.workspace;
  const rounds: Rounds = { accepted: [], refused: [], contents: new Map(), origins: new Map(), concealed: new Map() };
  const reported = new Set(findings.map(({ fingerprint }) => fingerprint));
  let [now, open] = [input, findings];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { accepted, refused, changes, leavesFixable } = planFixes(now, open);
    // A reference is judged by git's history, which knows nothing of these changes. It gets no second try.
    rounds.refused = [
      ...rounds.refused.filter(({ finding }) => finding.blame || finding.rule.startsWith('stale-')),
      ...refused,
    ];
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
    open = run.traced.flatMap(({ finding, revealed }) =>
      !finding.rule.startsWith('stale-') && (reported.has(finding.fingerprint) || !known.has(finding.fingerprint))
        ? revealed
        : [],
    );
    for (const { finding, revealed } of run.traced) if (finding.fix) rounds.concealed.set(revealed, finding);
  }
  return rounds;
}
