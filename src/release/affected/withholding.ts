import { isSettingsLike } from '../../clients/names.js';
import { predictLaunches } from '../../project/launches.js';
import { contentIn, withChanges } from '../../tree/overlay.js';
import { releaseProject } from '../candidate/files.js';
import type { FileChange } from './changes.js';
import type { AffectedReason } from './reason.js';
import { type AffectedSide, compareLaunches, pathsOf, reasonFor } from './side.js';

/** Each costs the launches that read it. Past these, `unexplainedReasons` still sees that a briefing differs. */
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
      const without = predictLaunches(
        { ...releaseProject(undone, after.terms), clients: after.project.clients },
        { earlier: after, touchesAll: true },
      );
      const [first] = compareLaunches(without, after);
      if (!first) return [];
      const { kind, path } = first.difference;
      const { id } = first.launch.client.loader;
      const verb = kind === 'added' ? 'no longer keeps' : 'keeps';
      const isReach = kind === 'added' || kind === 'removed';
      return reasonFor(
        one,
        'settings',
        isReach ? `it ${verb} ${path} from ${id}` : `it changes when ${path} reaches ${id}`,
      );
    });
}
