import { BriefedError } from '../errors.js';
import type { RolloutStage } from '../manifest/types.js';
import { listOf } from '../text/words.js';
import { describeWanted, isApproved } from './approval/standing.js';
import { checkCanaryRepository, listRepinned, type Rollout } from './canary-repository.js';
import type { EvidenceVerdict } from './evidence.js';
import type { ReleaseRefusal } from './refusal.js';

/** What one stage asks beyond both gates. */
export async function checkStage(
  rollout: Rollout & Pick<EvidenceVerdict, 'approvals' | 'rules'>,
  stage: RolloutStage,
): Promise<ReleaseRefusal[]> {
  const { bundle, approvals, rules } = rollout;
  const faults = (stage.execution_classes ?? []).flatMap((id) =>
    bundle.index.executions.some(({ cwd_class, fresh_session }) => cwd_class === id && fresh_session)
      ? []
      : `no client ran in the execution class ${id}`,
  );
  if (stage.owners && !isApproved(approvals, 'behavior', stage.owners))
    faults.push(`the behavior gate of this bundle has no ${describeWanted(rules, 'behavior', stage.owners)}`);
  if (stage.repositories.length > 0) faults.push(...(await checkRepositories(rollout, stage)));
  return faults.map((fault) => ({ code: 'stage', message: `stage ${stage.id}: ${fault}` }));
}

async function checkRepositories(rollout: Rollout, stage: RolloutStage): Promise<string[]> {
  const faults: string[] = [];
  const tried = new Set<string>();
  for (const path of stage.repositories) {
    const found = await checkCanaryRepository(rollout, stage, path).catch((error: unknown) => {
      if (error instanceof BriefedError) return { faults: [error.message], clients: [] };
      throw error;
    });
    faults.push(...found.faults.map((fault) => `the canary repository ${path}: ${fault}`));
    for (const client of found.clients) tried.add(client);
  }
  const untried = listRepinned(rollout).filter((client) => !tried.has(client));
  return faults.length === 0 && untried.length > 0
    ? [`the candidate changes the pin of ${listOf(untried)}, which no canary repository runs`]
    : faults;
}
