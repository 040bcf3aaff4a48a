import { isSent } from '../../briefing/types.js';
import { lineOfByte } from '../../text/lines.js';
import { count, formatNumber } from '../../text/words.js';
import type { Rule } from '../rule.js';
import { inLaunch, locate, showDirectory, textOwner } from '../sightings.js';

const NEAR = 0.9;

export const nearBudgetRule: Rule<'near-budget'> = {
  id: 'near-budget',
  severity: 'warning',
  summary: 'Instructions that use nine tenths of a budget or more',
  quotesNothing: true,

  *check(context) {
    const isCut = new Set<string>();
    const near = context.launches.filter(({ client, briefing: { budget, sources } }) => {
      const lost = sources.filter(({ status, reason }) => status === 'truncated' || reason === 'over-budget');
      for (const { path } of lost) isCut.add(`${client.loader.id} ${path}`);
      return budget !== null && budget.limit > 0 && budget.used >= budget.limit * NEAR && lost.length === 0;
    });
    for (const launch of near) {
      const { budget, sources } = launch.briefing;
      const largest = sources.filter(isSent).sort((a, b) => b.included_bytes - a.included_bytes)[0];
      if (!budget || !largest || isCut.has(`${launch.client.loader.id} ${largest.path}`)) continue;
      const path = textOwner(context, locate(context, largest.path));
      const bytes = context.workspace.view.bytes(path);
      yield {
        ...inLaunch(launch),
        severity: launch.standing === 'possible' ? 'note' : 'warning',
        path,
        line: lineOfByte(bytes, bytes.length - 1),
        subject: '',
        extent: budget.used,
        data: { used: budget.used, limit: budget.limit },
        message: (who) =>
          `Only ${formatNumber(budget.limit - budget.used)} of ${count(budget.limit, 'byte')} are left for ${who} in ${showDirectory(context, launch.cwd)}. This file takes ${formatNumber(largest.included_bytes)}.`,
        remedy: 'Move reference material into files that it links to, before the end is cut.',
      };
    }
  },
};
