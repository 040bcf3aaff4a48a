// For each client and each place that holds the words: the verdict here, its remedy, and where it is another.

import type { Briefing } from '../briefing/types.js';
import type { ClientChoice, Situation } from '../clients/model/loader.js';
import { groupBy } from '../memo.js';
import { ALL_WAITING, type PredictOptions, predict } from '../predict/predict.js';
import { planLaunches } from '../project/launch-plan.js';
import type { Project } from '../project/project.js';
import { relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Hit } from './search.js';
import type { LineAnswer } from './types.js';
import { judgeLine } from './verdict.js';

export function answerFor(
  project: Project,
  situation: Situation,
  hits: readonly Hit[],
  account: readonly string[],
  inUse: readonly ClientChoice[],
): LineAnswer[] {
  const { workspace, clients } = project;
  const { root } = workspace;
  if (hits.length === 0) return [];
  const plan = planLaunches(project);
  const starts = [...plan.directories, ...plan.classes].map(({ cwd }) => cwd);
  const others = [...new Set([...starts, ...(plan.ordinary ? [plan.ordinary] : [])])].filter(
    (cwd) => cwd !== situation.cwd,
  );
  const byClient = clients.map((client) => {
    const judgeIn = (asked: Situation, options: PredictOptions) => {
      const briefing = predict(workspace, client, asked, { withText: true, account, hasAllContext: true, ...options });
      return hits.map((hit) => judgeLine({ workspace, client, briefing, others: inUse }, hit));
    };
    const here = judgeIn(situation, {});
    const there = others.map((cwd) => ({
      directory: relative(root, cwd),
      verdicts: judgeIn({ ...situation, cwd }, { omitsWaiting: ALL_WAITING }),
    }));
    const arrivesOnce = here.some(({ status }) => status === 'loaded');
    return here.map(({ advise, ...verdict }, at): LineAnswer => {
      const differing = there.flatMap(({ directory, verdicts }) => {
        const { advise: adviseThere, ...other } = verdicts[at] as (typeof here)[number];
        const isCutThere = other.reason === 'over-budget' && verdict.reason === 'below-launch';
        return other.status === verdict.status && !isCutThere ? [] : { directory, other, adviseThere };
      });
      const hit = hits[at] as Hit;
      // To start in the file's own directory is no remedy where a limit cuts the line there.
      const isCutEverywhere =
        verdict.reason === 'below-launch' && differing.every(({ other }) => other.reason === 'over-budget');
      const mend = (isCutEverywhere && differing[0]?.adviseThere) || advise;
      return {
        client: client.loader.id,
        version: client.version,
        path: relative(root, hit.path),
        line: hit.lines[0],
        ...verdict,
        remedy: (!arrivesOnce && mend()) || null,
        elsewhere: [...groupBy(differing, ({ other }) => `${other.status} ${other.reason}`).values()].map((alike) => ({
          ...alike[0].other,
          directories: alike.map(({ directory }) => directory),
        })),
      };
    });
  });
  return hits.flatMap((_, at) => byClient.flatMap((answers) => answers[at] ?? []));
}

/** The files to account for: these names, and the files that import them, through which a touch may bring them. */
export function listAccount({ root }: Workspace, briefings: readonly Briefing[], names: readonly string[]): string[] {
  const importers = groupBy(
    briefings.flatMap(({ sources }) => sources.filter(({ imported_by }) => imported_by)),
    ({ path }) => resolve(root, path),
  );
  const account = new Set(names);
  for (const name of account)
    for (const { imported_by } of importers.get(name) ?? []) account.add(resolve(root, imported_by as string));
  return [...account];
}
