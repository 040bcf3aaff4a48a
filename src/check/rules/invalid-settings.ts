import { MEND_SETTINGS } from '../../diagnosis/slips.js';
import type { Rule } from '../rule.js';
import { forClient, locate } from '../sightings.js';

export const invalidSettingsRule: Rule<'invalid-settings'> = {
  id: 'invalid-settings',
  severity: 'warning',
  summary: "A client's settings file that the client cannot use",

  *check(context) {
    for (const launch of context.launches) {
      const { problems, sources } = launch.briefing;
      for (const { path, kind, detail, line } of problems) {
        const isFatal = sources.some(({ reason, cause }) => reason === 'client-fails' && cause === path);
        if (kind === 'not-applied' || kind === 'idle' || isFatal) continue;
        yield {
          ...forClient(launch),
          path: locate(context, path),
          line: line ?? 1,
          subject: '',
          data: { detail },
          message: (who) => `These settings are of no use to ${who}: ${detail}.`,
          remedy: MEND_SETTINGS,
        };
      }
    }
  },
};
