// A permission or an ignore file is no loader setting, and may still keep an instruction file from a client.

import { pairUp } from '../../briefing/pairing.js';
import type { Briefing } from '../../briefing/types.js';
import { isSettingsLike } from '../../clients/names.js';
import { contentIn, withChanges } from '../../tree/overlay.js';
import { surveyClient } from '../candidate/files.js';
import type { FileChange } from './changes.js';
import type { AffectedReason } from './reason.js';
import { type AffectedSide, launchKey, pathsOf, reasonFor } from './side.js';

/** Each costs a survey of every client. Past these, `unexplainedReasons` still sees that a briefing differs. */
const MAX_TRIED = 10;

/** Each such file is put back as it was, alone, to see whether that changes what can reach a client. */
export function withholdingReasons(
  changes: readonly FileChange[],
  before: AffectedSide,
  after: AffectedSide,
): AffectedReason[] {
  const maySteer = (path: string) => isSettingsLike(`/${path}`) || /(?:^|\/)\.\w*ignore$/.test(path);
  return changes
    .filter((one) => pathsOf(one).some(maySteer))
    .slice(0, MAX_TRIED)
    .flatMap((one) => {
      const undone = withChanges(
        after.workspace,
        new Map(pathsOf(one).map((path) => [path, contentIn(before.workspace, path)])),
      );
      const without = after.choices.flatMap((choice) => surveyClient(undone, choice, after.terms.execution_classes));
      const [detail] = pairUp(without, after.briefings, launchKey).flatMap((pair) =>
        pair.before && pair.after ? compareReach(pair.before, pair.after) : [],
      );
      return detail ? reasonFor(one, 'settings', detail) : [];
    });
}

/** In prompt order, so that a file comes before those that it imports. */
function compareReach(before: Briefing, after: Briefing): string[] {
  const [was, is] = [reachOf(before), reachOf(after)];
  return [...new Set([...was.keys(), ...is.keys()])].flatMap((path) => {
    if (was.get(path) === is.get(path)) return [];
    if (was.has(path) && is.has(path)) return `it changes when ${path} reaches ${after.client}`;
    return `it ${is.has(path) ? 'no longer keeps' : 'keeps'} ${path} from ${after.client}`;
  });
}

/** For each file that can arrive, how it does. */
function reachOf({ sources }: Briefing): Map<string, string> {
  const arriving = sources.filter(({ status }) => status !== 'skipped');
  return new Map(arriving.map(({ path, status, triggers = [] }) => [path, `${status} ${triggers}`]));
}
