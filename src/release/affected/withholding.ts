import { governedDirectory, isRuleFile, isSettingsLike } from '../../clients/names.js';
import { findRuleMatch, type Launches, predictLaunches } from '../../project/launches.js';
import { scopePatterns } from '../../project/rule-scopes.js';
import { contentIn, withChanges } from '../../tree/overlay.js';
import { child, relative } from '../../tree/paths.js';
import { releaseProject } from '../candidate/files.js';
import type { FileChange } from './changes.js';
import type { AffectedReason } from './reason.js';
import { reasonFor } from './reason.js';
import { type AffectedSide, compareLaunches, pathsOf, type Sides } from './side.js';

/** Each costs the launches that read it. Past these, `unexplainedReasons` still sees that a briefing differs. */
const MAX_TRIED = 10;

/** Each such file is put back as it was, alone, to see whether that changes what can reach a client. */
export function withholdingReasons(changes: readonly FileChange[], [before, after]: Sides): AffectedReason[] {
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
      const [first] = findShifts(without, after);
      if (!first) return [];
      const { kind, path, id } = first;
      const verb = kind === 'added' ? 'no longer keeps' : 'keeps';
      const isReach = kind === 'added' || kind === 'removed';
      return reasonFor(
        one,
        'settings',
        isReach ? `it ${verb} ${path} from ${id}` : `it changes when ${path} reaches ${id}`,
      );
    });
}

/** What the launches show, and then what only touching a file in the scope of a rule can show. */
function* findShifts(without: Launches, after: AffectedSide): Generator<{ kind: string; path: string; id: string }> {
  for (const { launch, difference } of compareLaunches(without, after))
    yield { ...difference, id: launch.client.loader.id };
  const { root } = after.workspace;
  const unmoved = new Set(after.launches.map(({ briefing }) => briefing));
  const readers = new Set(without.launches.flatMap(({ client, briefing }) => (unmoved.has(briefing) ? [] : client)));
  for (const client of readers) {
    for (const rule of [...after.files].map((path) => child(root, path)).filter(isRuleFile)) {
      const targets = scopePatterns(after.workspace, rule).flatMap(({ samples }) => samples?.[0] ?? []);
      const [did, does] = [without, after].map(({ workspace }) =>
        findRuleMatch(workspace, client, [governedDirectory(rule, root), rule], targets),
      );
      if (did !== does) yield { kind: does ? 'added' : 'removed', path: relative(root, rule), id: client.loader.id };
    }
  }
}
