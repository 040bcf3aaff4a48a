import { type Cut, describeCut } from '../../briefing/cut.js';
import { groundsOf, sayReason } from '../../diagnosis/reasons.js';
import { adviseOn } from '../../diagnosis/remedy/advice.js';
import { remember } from '../../memo.js';
import { count, formatNumber, listOf } from '../../text/words.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { findSources, inLaunch, type Sighting, severityIn, showDirectory, textOwner } from '../sightings.js';

export const truncatedRule: Rule<'truncated'> = {
  id: 'truncated',
  severity: 'error',
  summary: 'Text that a size limit cuts or drops',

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

function describe(context: RuleContext, { launch, source, path }: Sighting, cut: Cut): Fault<'truncated'> {
  const { budget } = launch.briefing;
  const limit = source.limit ?? budget?.limit ?? 0;
  const facts = { ...source, limit, setting: source.setting ?? budget?.setting ?? undefined };
  const isTooLarge = source.reason === 'too-large' || source.bytes > limit;
  const where = isTooLarge && !source.cause ? '' : ` in ${showDirectory(context, launch.cwd)}`;
  const what = (who: string) =>
    cut.byte === 0
      ? `None of its ${count(source.bytes, 'byte')} reach ${who}`
      : `Cut at byte ${formatNumber(cut.byte)} of ${formatNumber(source.bytes)} for ${who}`;
  return {
    ...inLaunch(launch),
    severity: isTooLarge ? 'error' : severityIn(launch),
    path: textOwner(context, path),
    line: cut.line,
    subject: '',
    extent: source.bytes - cut.byte,
    data: { ...groundsOf(facts), bytes: source.bytes, included_bytes: cut.byte },
    message: (who) =>
      `${what(who)}${where}: ${sayReason(facts)}${facts.setting ? ` (${facts.setting})` : ''}.${describeLoss(cut)}`,
    remedy: () => adviseOn({ ...launch, workspace: context.workspace }, facts),
  };
}

function describeLoss({ byte, section, lost_headings }: Cut): string {
  const parts = [
    ...(section !== null && byte > 0 ? [`the end of "${section}"`] : []),
    ...lost_headings.map((heading) => `"${heading}"`),
  ];
  return parts.length > 0 ? ` Lost: ${listOf(parts, 8)}.` : '';
}
