import type { Reason } from '../../briefing/reasons.js';
import { sayReason, sayRemedy } from '../../diagnosis/reasons.js';
import { isInside } from '../../tree/paths.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import {
  arrivesIn,
  atImport,
  findImports,
  groundsOfImport,
  type ImportSighting,
  severityIn,
  showDirectory,
} from '../sightings.js';

const REASONS: readonly Reason[] = [
  'import-outside',
  'link-outside',
  'link-not-followed',
  'git-ignored',
  'import-unsupported',
];

export const importDroppedRule: Rule<'import-dropped'> = {
  id: 'import-dropped',
  severity: 'error',
  summary: "An import of a file outside the client's boundary",

  *check(context) {
    const { view } = context.workspace;
    for (const sighting of findImports(context, ({ outcome }) => REASONS.includes(outcome))) {
      if (view.isFile(sighting.to) && !arrivesIn(context, sighting.launch, sighting.to))
        yield describe(context, sighting);
    }
  },
};

function describe(context: RuleContext, sighting: ImportSighting): Fault<'import-dropped'> {
  const { launch, edge, to } = sighting;
  const { view, root } = context.workspace;
  const isByLaunch = edge.outcome === 'import-outside' && isInside(root, view.realPath(to));
  const isProse = /\.(?:md|mdc|txt)$/i.test(to);
  const data = groundsOfImport(sighting);
  const where = isByLaunch ? ` in ${showDirectory(context, launch.cwd)}` : '';
  return {
    ...atImport(context, sighting),
    ...(isByLaunch ? { severity: severityIn(launch), cwd: launch.cwd } : { severity: isProse ? 'warning' : 'note' }),
    data,
    message: (who) => `${edge.to} does not reach ${who}${where}: ${sayReason(data)}.`,
    remedy: () => sayRemedy(data, launch.briefing),
  };
}
