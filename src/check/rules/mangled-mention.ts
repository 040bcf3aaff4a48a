import { type ImportIntent, readIntent } from '../../diagnosis/import-intent.js';
import { diagnoseMangled } from '../../diagnosis/slips.js';
import { remember } from '../../memo.js';
import type { Rule } from '../rule.js';
import { atImport, findImports } from '../sightings.js';

export const mangledMentionRule: Rule<'mangled-mention'> = {
  id: 'mangled-mention',
  severity: 'warning',
  summary: 'Prose that a client replaces with an import error',

  *check(context) {
    const intents = remember<ImportIntent>();
    for (const sighting of findImports(context, ({ mangled, outcome }) => mangled && outcome !== 'import-cycle')) {
      const { edge } = sighting;
      const { kind, written } = intents(`${edge.from}\0${edge.line}\0${edge.written}`, () =>
        readIntent(context.workspace, sighting),
      );
      if (kind !== 'prose') continue;
      yield {
        ...atImport(context, sighting, written),
        data: { written },
        message: (who) => `@${written} ${diagnoseMangled(who).cause}.`,
        remedy: (who) => diagnoseMangled(who).remedy,
      };
    }
  },
};
