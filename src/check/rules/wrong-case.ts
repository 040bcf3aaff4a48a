import { groundsOf, sayReason, sayRemedy } from '../../diagnosis/reasons.js';
import { dirname } from '../../tree/paths.js';
import type { Rule, RuleContext } from '../rule.js';
import { arrivesIn, findSources, forClient, isAtHome, locate, type Sighting, show } from '../sightings.js';
import { isHidden } from './shadowed.js';

export const wrongCaseRule: Rule<'wrong-case'> = {
  id: 'wrong-case',
  severity: 'warning',
  summary: 'A name that differs from an instruction file only in case',
  fixable: true,
  quotesNothing: true,

  *check(context) {
    const { view } = context.workspace;
    for (const sighting of findSources(context, ({ reason }) => reason === 'wrong-case')) {
      const { launch, source, path } = sighting;
      if (!source.cause || !isAtHome(context, sighting)) continue;
      const meant = locate(context, source.cause);
      const isTaken = view.entryKind(meant) !== 'missing';
      if (context.reach.has(launch.client, path) && (isTaken || !isHiddenSomewhere(context, sighting))) continue;
      const rename = `Rename ${show(context, path)} to ${source.cause}`;
      yield {
        ...forClient(launch),
        path,
        line: 1,
        subject: '',
        data: groundsOf(source),
        message: (who) => `Not loaded by ${who}: ${sayReason(source)}.`,
        remedy: isTaken ? `Merge it into ${source.cause}.` : sayRemedy(source),
        fix:
          isTaken || dirname(meant) !== dirname(path)
            ? undefined
            : { description: rename, edits: [{ kind: 'rename', path, to: meant }] },
      };
    }
  },
};

/** A misspelled link is harmless only while the file that it leads to loads under its own name. */
function isHiddenSomewhere(context: RuleContext, { launch: { client }, source, path }: Sighting): boolean {
  return context.launches.some(
    (launch) =>
      launch.client === client &&
      launch.briefing.sources.some((one) => one.real_path === source.real_path && isHidden(one)) &&
      !arrivesIn(context, launch, path),
  );
}
