// Tries each way of bringing a file to a client on a copy in memory, and takes the first that works.
import { type Briefing, isSent } from '../../briefing/types.js';
import { listInstructionFiles } from '../../clients/inventory.js';
import type { ClientChoice } from '../../clients/model/loader.js';
import { governedDirectory } from '../../clients/names.js';
import { perKey, perObject, remember } from '../../memo.js';
import { findFileList } from '../../predict/assumptions.js';
import { ALL_WAITING, predict } from '../../predict/predict.js';
import { arrives } from '../../project/reach.js';
import { scopePatterns } from '../../project/rule-scopes.js';
import { listOf } from '../../text/words.js';
import { basename, child, relative, startingWith } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { withEdits } from './edits.js';
import { findInAnyCase, listWays, type Need, type Way } from './ways.js';

/** Of remedies that differ only in their directory, this many are tried. The rest fare as the last one did. */
const MAX_ALIKE = 8;

const outcomesIn = perObject((_: Workspace) => perKey((_key: string): boolean[] => []));

/** Each trial in a directory starts from the same launch. */
const unchangedIn = perObject((_: Workspace) => perObject((_choice: ClientChoice) => remember<Briefing>()));

/** Runs a trial, unless enough of its kind have been run. */
export function tryUnlessKnown(workspace: Workspace, kind: readonly unknown[], trial: () => boolean): boolean {
  const outcomes = outcomesIn(workspace)(kind.join('\0'));
  if (outcomes.length < MAX_ALIKE) outcomes.push(trial());
  return outcomes.at(-1) as boolean;
}

export interface TrialOptions {
  /** The launch directory in which it has to work. By default, the file's own. */
  cwd?: string;
  /** Clients that must lose nothing by it, and get nothing twice. */
  others?: readonly ClientChoice[];
}

/** Null when the client has no way to take the file. A way that also works from below is preferred. */
export function findWay(
  workspace: Workspace,
  client: ClientChoice,
  need: Need,
  { cwd = need.dir, others = [] }: TrialOptions = {},
): Way | null {
  const { root } = workspace;
  const below = startingWith(listInstructionFiles(workspace), `${need.dir === '/' ? '' : need.dir}/`)
    .map((path) => governedDirectory(path, root))
    .find((dir) => dir.length > need.dir.length);
  const ways = listWays(workspace, client.loader, need);
  const works = (way: Way, dir: string, bystanders: readonly ClientChoice[]) => {
    const names = [need, ...way.edits].map(({ path }) => (need.globs ? '' : basename(path)));
    const kind = [
      client.loader.id,
      client.version,
      way.kind,
      ...names,
      need.dir === root,
      dir === need.dir,
      bystanders.length,
    ];
    return tryUnlessKnown(workspace, kind, () => bringsIn(workspace, client, need, way, dir, bystanders));
  };
  const working = ways.filter((way) => works(way, cwd, []));
  const fromBelow = working.filter((way) => !below || need.globs || works(way, below, []));
  const usable = fromBelow.length > 0 ? fromBelow : working;
  // A new file under the shared name would be one more that a client which finds no file by name misses.
  const isMissed = ({ edits }: Way) =>
    others.some(({ loader }) => loader.readsOnlyListed) && edits.some(({ path }) => basename(path) === 'AGENTS.md');
  const best = [...usable.filter((way) => !isMissed(way)), ...usable.filter(isMissed)];
  return (best.length > 1 && others.length > 0 && best.find((way) => works(way, cwd, others))) || (best[0] ?? null);
}

function bringsIn(
  workspace: Workspace,
  client: ClientChoice,
  need: Need,
  way: Way,
  cwd: string,
  others: readonly ClientChoice[],
): boolean {
  const { view, root } = workspace;
  const changed = withEdits(workspace, way.edits);
  if (!changed) return false;
  const real = relative(root, view.realPath(need.path));
  const target = need.globs
    ? scopePatterns(workspace, need.path).flatMap(({ samples }) => samples ?? [])[0]
    : undefined;
  const launch = (side: Workspace, choice: ClientChoice) =>
    predict(side, choice, { cwd, target }, { account: [], triggers: [], omitsWaiting: ALL_WAITING });
  const both = (choice: ClientChoice): [Briefing, Briefing] => [
    unchangedIn(workspace)(choice)(`${cwd}\0${target}`, () => launch(workspace, choice)),
    launch(changed, choice),
  ];
  const [before, after] = both(client);
  const isThere = after.sources.some((one) => one.real_path === real && (need.globs ? arrives(one) : isSent(one)));
  return (
    isThere &&
    isHarmless(before, after) &&
    others.every((other) => other.loader === client.loader || isHarmless(...both(other)))
  );
}

function isHarmless(before: Briefing, after: Briefing): boolean {
  const [was, is] = [before, after].map(({ sources }) => sources.filter(isSent).map(({ real_path }) => real_path)) as [
    string[],
    string[],
  ];
  const repeats = (paths: string[]) => paths.length - new Set(paths).size;
  const cuts = ({ sources }: Briefing) => sources.filter(({ status }) => status === 'truncated').length;
  return was.every((path) => is.includes(path)) && repeats(is) <= repeats(was) && cuts(after) <= cuts(before);
}

/** What to do about a file that some clients do not get. Those that need the same step share a sentence. */
export function sayWays(
  workspace: Workspace,
  need: Need,
  ways: readonly (readonly [ClientChoice, Way | null])[],
): string {
  const { root } = workspace;
  const unable = ways.flatMap(([{ loader }, way]) => (need.globs && !way ? loader.title : []));
  const steps = ways.flatMap(([{ loader }, way]) => {
    if (way || need.globs) return way?.advice ?? [];
    const own = child(need.dir, loader.names[0]);
    const held = findInAnyCase(workspace, own);
    if (own === need.path) return `${loader.title} reads this name, so mend what hides the file from it.`;
    if (held && held !== own) return `Rename ${relative(root, held)} to ${relative(root, own)}.`;
    const list = loader.readsOnlyListed && findFileList(loader);
    if (list && need.dir !== root) return `${loader.title} has no way to take a file for one directory alone.`;
    if (list) return `For ${loader.title}, list ${relative(root, need.path)} under "${list.key}" in ${list.path}.`;
    return `${loader.title} has no way to take it by a link, an import or a setting, so move its text into ${relative(root, own)}.`;
  });
  const scoped = `${listOf(unable)} ${unable.length > 1 ? 'have' : 'has'} no way to take this scoped rule without a copy. Move its text into the instructions of the directory that it is about.`;
  return [...new Set(steps), ...(unable.length > 0 ? [scoped] : [])].join(' ');
}
