import { sayReason, sayRemedy } from '../../diagnosis/reasons.js';
import { spanOf } from '../../diagnosis/source-text.js';
import type { Rule } from '../rule.js';
import { arrivesIn, findImports, forClient, groundsOfImport, textOwner } from '../sightings.js';

export const importDepthRule: Rule<'import-depth'> = {
  id: 'import-depth',
  severity: 'error',
  summary: 'An import past the depth or number that a client follows',
  explanation: `Each client follows imports for a few hops and then stops, without a message. The finding stands at the first import that is not followed.

Import the file from one that is nearer to the top of the chain.`,

  *check(context) {
    const isTooFar = (outcome: string) => outcome === 'import-depth' || outcome === 'import-limit';
    for (const sighting of findImports(context, ({ outcome }) => isTooFar(outcome))) {
      const { launch, edge, from, to } = sighting;
      if (!context.workspace.view.isFile(to) || arrivesIn(context, launch, to)) continue;
      const data = groundsOfImport(sighting);
      const path = textOwner(context, from);
      yield {
        ...forClient(launch),
        ...spanOf(context.workspace, path, edge.line, `@${edge.written}`),
        path,
        line: edge.line,
        subject: edge.written,
        data,
        message: (who) => `${edge.to} does not reach ${who}: ${sayReason(data)}.`,
        remedy: sayRemedy(data, launch.briefing),
      };
    }
  },
};
