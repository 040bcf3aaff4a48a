import { type ImportIntent, readIntent } from '../../diagnosis/import-intent.js';
import { diagnoseMangled } from '../../diagnosis/slips.js';
import { spanOf } from '../../diagnosis/source-text.js';
import { remember } from '../../memo.js';
import type { Rule } from '../rule.js';
import { findImports, forClient, textOwner } from '../sightings.js';

export const mangledMentionRule: Rule<'mangled-mention'> = {
  id: 'mangled-mention',
  severity: 'warning',
  summary: 'Prose that a client replaces with an import error',
  explanation: `Some clients take every word that starts with \`@\` for an import. When there is no such file, they put an error comment in its place. So "use @scope/pkg" arrives without the name of the package.

Put the word in backticks.`,

  *check(context) {
    const intents = remember<ImportIntent>();
    for (const sighting of findImports(context, ({ mangled, outcome }) => mangled && outcome !== 'import-cycle')) {
      const { launch, edge, from } = sighting;
      const { kind, written } = intents(`${edge.from}\0${edge.line}\0${edge.written}`, () =>
        readIntent(context.workspace, sighting),
      );
      if (kind !== 'prose') continue;
      const path = textOwner(context, from);
      yield {
        ...forClient(launch),
        ...spanOf(context.workspace, path, edge.line, `@${written}`),
        path,
        line: edge.line,
        subject: written,
        data: { written },
        message: (who) => `@${written} ${diagnoseMangled(who).cause}.`,
        remedy: (who) => diagnoseMangled(who).remedy,
      };
    }
  },
};
