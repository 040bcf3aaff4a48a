// `check --fix`: plans the repairs and writes them as one change, which survives a kill and a full disk.

import type { Launches } from '../../project/launches.js';
import { entryAt } from '../../storage/disk.js';
import type { Repository } from '../../storage/repository.js';
import { transact } from '../../storage/transaction.js';
import type { CheckInput } from '../engine.js';
import type { Finding, Repair } from '../finding.js';
import { planRounds } from './rounds.js';

export interface Inspection {
  input: CheckInput;
  launches: Launches;
  /** Each finding as it is reported, by the same finding with its private text and its edits. */
  reported: ReadonlyMap<Finding, Finding>;
}

/** `inspect` is called under the lock, so that two runs at once take turns. */
export function repair<Found extends Inspection>(
  repository: Repository,
  inspect: () => Promise<Found>,
  dryRun: boolean,
): Promise<{ found: Found; fixes: Repair[]; hasWritten: boolean }> {
  return transact(
    repository,
    async ({ commit }) => {
      const found = await inspect();
      const { input, reported } = found;
      const plan = planRounds({ ...input, earlier: found.launches }, [...reported.keys()]);
      const describe = (revealed: Finding, status: Repair['status'], reason: string | null = null): Repair => {
        const { rule, path, line, fix } = reported.get(revealed) ?? plan.concealed.get(revealed) ?? revealed;
        return { status, rule, path, line, description: fix?.description ?? '', reason };
      };
      const { contents } = plan;
      for (const [path, origin] of plan.origins) {
        const [entry, content] = [entryAt(repository, origin), contents.get(path)];
        if (content && entry?.isFile()) content.mode = entry.mode & 0o777;
      }
      commit('repair', contents);
      const fixes = [
        ...plan.accepted.map((finding) => describe(finding, dryRun ? 'planned' : 'applied')),
        ...plan.refused.map(({ finding, reason }) => describe(finding, 'refused', reason)),
      ];
      return { found, fixes, hasWritten: !dryRun && contents.size > 0 };
    },
    { dryRun },
  );
}
