import { type Cut, describeCut } from '../../briefing/cut.js';
import { remember } from '../../memo.js';
import { findSharedPlace } from '../../predict/assumptions.js';
import { count, formatNumber, listOf } from '../../text/words.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { findSources, inLaunch, type Sighting, severityIn, showDirectory, textOwner } from '../sightings.js';

export const truncatedRule: Rule = {
  id: 'truncated',
  severity: 'error',
  summary: 'Text that a size limit cuts or drops',
  explanation: `Some clients give all instruction files one budget, and spend it from the root down. Others drop a file that is too large. The agent is not told, so it works without the end of the file. The finding gives the first byte and line that do not arrive, and the headings after them.

It is an error when the file is too large by itself, or is cut in a declared launch directory. When it is cut only because of the files above it, in a directory that the manifest does not declare, it is a warning.

Move reference material into files that the agent opens when it needs them, and link to those. A short root file leaves room for every directory below it. To raise the limit, set it in the client's own settings file. No client reads a setting in the manifest.`,

  *check(context) {
    const cuts = remember<Cut | null>();
    const isCut = ({ status, reason }: Sighting['source']) =>
      status === 'truncated' || (status === 'skipped' && (reason === 'over-budget' || reason === 'too-large'));
    for (const sighting of findSources(context, isCut)) {
      const { source } = sighting;
      const cut = cuts(`${source.included_bytes} ${source.path}`, () => describeCut(context.workspace, source));
      if (cut) yield describe(context, sighting, cut);
    }
  },
};

function describe(context: RuleContext, { launch, source, path }: Sighting, cut: Cut): Fault {
  const { budget } = launch.briefing;
  const limit = source.limit ?? budget?.limit ?? 0;
  const setting = source.setting ?? budget?.setting;
  const isTooLarge = source.reason === 'too-large' || source.bytes > limit;
  const lost = source.bytes - cut.byte;
  return {
    ...inLaunch(launch),
    severity: isTooLarge ? 'error' : severityIn(launch),
    path: textOwner(context, path),
    line: cut.line,
    subject: '',
    extent: lost,
    message(who) {
      const what =
        cut.byte === 0
          ? `None of its ${count(source.bytes, 'byte')} reach ${who}`
          : `Cut at byte ${formatNumber(cut.byte)} of ${formatNumber(source.bytes)} for ${who}`;
      const kind = source.reason === 'too-large' ? 'limit for one file' : 'budget';
      const cap = `the ${kind} of ${count(limit, 'byte')}${setting ? ` (${setting})` : ''}`;
      const why =
        isTooLarge && !source.cause
          ? `: it is larger than ${cap}`
          : ` in ${showDirectory(context, launch.cwd)}: the files before it${source.cause ? `, chiefly ${source.cause},` : ''} leave ${cut.byte === 0 ? 'nothing' : 'no more'} of ${cap}${isTooLarge ? ', which this file alone would pass' : ''}`;
      return `${what}${why}.${describeLoss(cut)}`;
    },
    remedy: () => {
      const excess = source.reason === 'too-large' ? source.bytes - limit : lost;
      const where = source.cause ? `this file ${isTooLarge ? 'and' : 'or'} ${source.cause}` : 'this file';
      const amount = `at least ${count(excess, 'byte')}`;
      const shared = setting ? findSharedPlace(launch.client.loader, setting) : null;
      return `Move ${amount} out of ${where} into linked files${shared ? `, or raise ${shared.key} in ${shared.path}` : ''}.`;
    },
  };
}

function describeLoss({ byte, section, lost_headings }: Cut): string {
  const parts = [
    ...(section !== null && byte > 0 ? [`the end of "${section}"`] : []),
    ...lost_headings.map((heading) => `"${heading}"`),
  ];
  return parts.length > 0 ? ` Lost: ${listOf(parts, 8)}.` : '';
}
