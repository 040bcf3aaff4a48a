import type { Source } from '../../briefing/types.js';
import { diagnoseEagerImport, findScopeSlip, listEagerImports } from '../../diagnosis/scoping.js';
import { spanOf } from '../../diagnosis/source-text.js';
import { fieldsOf } from '../../project/rule-scopes.js';
import { dirname } from '../../tree/paths.js';
import type { Rule } from '../rule.js';
import { atImport, findSources, forClient, isAtHome, locate } from '../sightings.js';

export const idleScopeRule: Rule<'idle-scope'> = {
  id: 'idle-scope',
  severity: 'warning',
  summary: "A rule's scope that does not hold back what it seems to",
  *check(context) {
    for (const sighting of findSources(context, ({ status }) => status !== 'skipped')) {
      const { launch, source, path } = sighting;
      const slip = isAtHome(context, sighting) && findScopeSlip(context.workspace, launch.client.loader.id, source);
      if (!slip) continue;
      const { kind, line, written, cause, remedy } = slip;
      // Among rules that their frontmatter keeps for a call by name, one more such rule is no slip.
      const isAlike = (other: Source) =>
        other.reason === 'manual' &&
        dirname(`/${other.path}`) === dirname(`/${source.path}`) &&
        fieldsOf(context.workspace, locate(context, other.path)).length > 0;
      yield {
        severity: kind === 'no-frontmatter' && launch.briefing.sources.some(isAlike) ? 'note' : 'warning',
        ...forClient(launch),
        ...(written && spanOf(context.workspace, path, line, written)),
        path,
        line,
        subject: written,
        data: { kind, written },
        message: (who) => `This rule ${cause.replace('{who}', who)}.`,
        remedy,
      };
    }
    for (const launch of context.launches) {
      for (const source of listEagerImports(launch.briefing)) {
        const edge = launch.briefing.imports.find(({ from, to }) => from === source.imported_by && to === source.path);
        if (!edge) continue;
        yield {
          ...atImport(context, { launch, edge, from: locate(context, edge.from), to: locate(context, edge.to) }),
          data: { kind: 'eager-import', written: edge.written },
          message: (who) => `${diagnoseEagerImport(source, who).cause}.`,
          remedy: diagnoseEagerImport(source, '').remedy,
        };
      }
    }
  },
};
