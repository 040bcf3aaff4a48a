import type { ImportEdge } from '../../briefing/types.js';
import { sayRemedy } from '../../diagnosis/reasons.js';
import { holdsOnlyImports } from '../../diagnosis/source-text.js';
import { remember } from '../../memo.js';
import type { Rule } from '../rule.js';
import { atImport, findImports, locate, textOwner } from '../sightings.js';

export const importCycleRule: Rule<'import-cycle'> = {
  id: 'import-cycle',
  severity: 'error',
  summary: 'An import that leads back to a file that imports it',

  *check(context) {
    const { workspace } = context;
    const chains = remember<string[]>();
    const reported = new Map<string, string>();
    for (const sighting of findImports(context, ({ outcome }) => outcome === 'import-cycle')) {
      const { launch, edge, from } = sighting;
      const chain = chains(`${edge.from}\0${edge.to}`, () => traceCycle(launch.briefing.imports, edge));
      const members = [...new Set(chain.map((member) => textOwner(context, locate(context, member))))].sort();
      // Clients that enter a cycle at different files close it at different imports.
      const place = `${edge.line} ${textOwner(context, from)}`;
      const key = members.join('\0');
      if ((reported.get(key) ?? place) !== place) continue;
      reported.set(key, place);
      const isEmpty = members.every((member) => holdsOnlyImports(workspace, member));
      yield {
        ...atImport(context, sighting),
        severity: isEmpty ? 'error' : 'warning',
        data: { chain },
        message: `The imports go round: ${chain.join(' → ')}.${isEmpty ? ' These files hold nothing else, so no instructions are left.' : ''}`,
        remedy: isEmpty
          ? 'Restore the text that this import replaced.'
          : sayRemedy({ path: edge.to, reason: edge.outcome }),
      };
    }
  },
};

function traceCycle(edges: readonly ImportEdge[], closing: ImportEdge): string[] {
  const earlier = edges.slice(0, edges.indexOf(closing)).filter(({ outcome }) => outcome === 'imported');
  const chain = [closing.from];
  for (const edge of earlier.reverse()) {
    if (chain[0] === closing.to) break;
    if (edge.to === chain[0]) chain.unshift(edge.from);
  }
  return [...chain, closing.to];
}
