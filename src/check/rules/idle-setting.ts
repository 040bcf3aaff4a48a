import { diagnoseUnapplied, MEND_IDLE_SETTING } from '../../diagnosis/slips.js';
import { linesOf } from '../../diagnosis/source-text.js';
import type { Launch } from '../../project/launches.js';
import type { Rule } from '../rule.js';
import { forClient, inLaunch, locate, showDirectory } from '../sightings.js';

export const idleSettingRule: Rule<'idle-setting'> = {
  id: 'idle-setting',
  severity: 'warning',
  summary: "A client's setting that does nothing",
  *check(context) {
    for (const launch of context.launches) {
      for (const { path: name, kind, detail } of launch.briefing.problems) {
        const path = locate(context, name);
        const [, quoted, first = ''] = /^[^"]*"([^"]+)"|^(?:\w+\.)?(\w+)/.exec(detail) ?? [];
        const line = linesOf(context.workspace, path).findIndex((text) => text.includes(quoted ?? first)) + 1 || 1;
        const place = { path, line, subject: quoted ?? first, data: { detail } };
        // An entry that finds nothing from here may be meant for launches further down.
        if (kind === 'idle' && isIdleEverywhere(context.launches, name, detail))
          yield {
            ...forClient(launch),
            ...place,
            message: (who) => `This does nothing for ${who}: ${detail}.`,
            remedy: MEND_IDLE_SETTING,
          };
        if (kind !== 'not-applied') continue;
        const { cause, remedy } = diagnoseUnapplied(detail, name, launch.briefing.cwd);
        // Where that loses a file, `unreachable` says so.
        const isMinor = launch.standing === 'possible' || detail.startsWith('context.');
        yield {
          ...inLaunch(launch),
          ...place,
          severity: isMinor ? 'note' : 'warning',
          message: (who) => `${detail} has no effect on ${who} in ${showDirectory(context, launch.cwd)}: ${cause}.`,
          remedy,
        };
      }
    }
  },
};

function isIdleEverywhere(launches: readonly Launch[], file: string, detail: string): boolean {
  const [start = ''] = detail.split(';');
  return launches.every(
    ({ briefing: { settings, problems } }) =>
      !settings.some(({ origin }) => origin === file) ||
      !start.includes('matches no file') ||
      problems.some((one) => one.detail.startsWith(start)),
  );
}
