import { sayReason, sayRemedy } from '../../diagnosis/reasons.js';
import type { Rule } from '../rule.js';
import { arrivesIn, atImport, findImports, groundsOfImport } from '../sightings.js';

export const importDepthRule: Rule<'import-depth'> = {
  id: 'import-depth',
  severity: 'error',
  summary: 'An import past the depth or number that a client follows',

  *check(context) {
    const isTooFar = (outcome: string) => outcome === 'import-depth' || outcome === 'import-limit';
    for (const sighting of findImports(context, ({ outcome }) => isTooFar(outcome))) {
      const { launch, edge, to } = sighting;
      if (!context.workspace.view.isFile(to) || arrivesIn(context, launch, to)) continue;
      const data = groundsOfImport(sighting);
      yield {
        ...atImport(context, sighting),
        data,
        message: (who) => `${edge.to} does not reach ${who}: ${sayReason(data)}.`,
        remedy: sayRemedy(data, launch.briefing),
      };
    }
  },
};
