import { spanOf } from '../../diagnosis/source-text.js';
import { count } from '../../text/words.js';
import type { Rule } from '../rule.js';
import { arrivesIn, findImports, forClient, textOwner } from '../sightings.js';

export const importDepthRule: Rule = {
  id: 'import-depth',
  severity: 'error',
  summary: 'An import past the depth or number that a client follows',
  explanation: `Each client follows imports for a few hops and then stops, without a message. The finding stands at the first import that is not followed.

Import the file from one that is nearer to the top of the chain.`,

  *check(context) {
    const isTooFar = (outcome: string) => outcome === 'import-depth' || outcome === 'import-limit';
    for (const { launch, edge, from, to } of findImports(context, ({ outcome }) => isTooFar(outcome))) {
      if (!context.workspace.view.isFile(to) || arrivesIn(context, launch, to)) continue;
      const limit = launch.briefing.sources.find(({ path }) => path === edge.to)?.limit;
      const path = textOwner(context, from);
      const cause =
        edge.outcome === 'import-limit'
          ? 'it is past the limit on the number or size of imports'
          : `it is further than ${limit === undefined ? 'the last hop' : count(limit, 'hop')} from the instruction file`;
      yield {
        ...forClient(launch),
        ...spanOf(context.workspace, path, edge.line, `@${edge.written}`),
        path,
        line: edge.line,
        subject: edge.written,
        message: (who) => `${edge.to} does not reach ${who}: ${cause}.`,
        remedy: 'Import it from a file nearer to the top of the chain, or merge some of the files.',
      };
    }
  },
};
