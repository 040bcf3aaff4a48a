import { SharedSources } from '../briefing/source.js';
import type { Situation } from '../clients/model/loader.js';
import { governedDirectory } from '../clients/names.js';
import { adviseOn } from '../diagnosis/remedy/advice.js';
import { remember } from '../memo.js';
import { type Assumption, distinctAssumptions, findAssumptions } from '../predict/assumptions.js';
import { ALL_WAITING, predict } from '../predict/predict.js';
import type { Probe } from '../probe/verdict.js';
import { planLaunches } from '../project/launch-plan.js';
import type { Project } from '../project/project.js';
import { comparePaths, resolve } from '../tree/paths.js';
import { type Adviser, MapBuilder } from './builder.js';
import { indexByDirectory } from './directory-index.js';

/** Predicts every client in every launch directory that can differ. Only `first` has a target, or a probe. */
export function mapLaunches(
  project: Project,
  first: Situation,
  { probes = [], showPrivate = false }: { probes?: readonly Probe[]; showPrivate?: boolean },
) {
  const { workspace } = project;
  const [root, asked] = [workspace.root, first.cwd];
  const plan = planLaunches(project);
  const others = [...plan.directories, ...plan.classes].map(({ cwd }) => cwd).sort(comparePaths);
  const concerning = indexByDirectory(project);
  const shared = new SharedSources(workspace);

  const builder = new MapBuilder(workspace);
  const remedies = remember<string>();
  const assumptions: Assumption[] = [];
  // The directory that was asked about comes first, so that its texts are the last to be short of room.
  for (const cwd of new Set([asked, ...others])) {
    const situation = cwd === asked ? first : { ...first, cwd, target: null };
    const effort = cwd === asked || cwd === root ? {} : { account: concerning(cwd), omitsWaiting: ALL_WAITING, shared };
    for (const [client, choice] of project.clients.entries()) {
      const advise: Adviser = (briefing, source) => {
        const { path, reason, cause, status } = source;
        if (status === 'loaded' || status === 'conditional' || status === 'listed') return '';
        // Every launch below a file has the same remedy for it, unless a budget is at fault.
        const place =
          reason === 'over-budget' ? cwd : cwd.startsWith(`${governedDirectory(resolve(root, path), root)}/`);
        return remedies([client, path, reason, cause, place].join('\0'), () =>
          adviseOn({ workspace, client: choice, briefing, others: project.clients }, source),
        );
      };
      const probe =
        cwd === asked &&
        probes.find((one) => one.client === choice.loader.id && one.version === choice.version && !one.fault);
      if (probe) builder.addProbe(client, probe, advise);
      else builder.addPrediction(client, predict(workspace, choice, situation, { ...effort, withText: true }), advise);
      assumptions.push(...findAssumptions(workspace, choice, situation, effort));
    }
  }

  return { ...builder.finish(showPrivate), assumptions: distinctAssumptions(assumptions) };
}
