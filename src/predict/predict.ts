import { describeContext } from '../briefing/context.js';
import { Ledger, type LedgerEntry, skipped, type Verdict } from '../briefing/ledger.js';
import { describeSource, type SharedSources, withHashes } from '../briefing/source.js';
import { type Basis, type Briefing, isSent, type Status, TRIGGERS, type Trigger } from '../briefing/types.js';
import { listContextFiles, listContextFilesIn } from '../clients/context-files.js';
import { listInstructionFiles, listWithNames } from '../clients/inventory.js';
import type { ClientChoice, LoadContext, Session, Situation, Touch } from '../clients/model/loader.js';
import { governedDirectory, hasBorrowedName } from '../clients/names.js';
import { perKey, perText } from '../memo.js';
import { compareVersions, nearestVersion } from '../text/versions.js';
import { child, comparePaths, isInside, relative } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import type { Workspace } from '../tree/workspace.js';
import { accountForContext } from './context.js';
import { keepInState } from './state.js';

export interface PredictOptions {
  /**
   * The files to account for even if the loader never meets them. By default, every instruction-like file.
   * Pass a shorter list when asking about many situations in a large repository.
   */
  account?: readonly string[];
  /** With `account`: still account for the skills and their like of every directory. */
  hasAllContext?: boolean;
  /** The triggers to try in order to learn what is conditional. By default all; each one left out saves time. */
  triggers?: readonly Trigger[];
  /** Leave out the scoped rules that wait with one of these statuses, unless `account` names them. */
  omitsWaiting?: readonly Status[];
  /** Lets the briefings of one workspace share the sources on which they agree. None of those may then be changed. */
  shared?: SharedSources;
  /** Give each item of the context its text, private or not. */
  withText?: boolean;
}

export const ALL_WAITING: readonly Status[] = ['conditional', 'listed'];

/** What a client version is told in a situation, by its loader model. */
export function predict(
  workspace: Workspace,
  choice: ClientChoice,
  situation: Situation,
  options: PredictOptions = {},
): Briefing {
  const { view, root } = workspace;
  const { cwd, target = null, trigger = 'read', trusted = true, state = 'fresh' } = situation;
  const named = new Set(options.account);
  const launch = new Ledger(view, (status, path) => !options.omitsWaiting?.includes(status) || named.has(path));
  const session = choice.loader.launch(
    createContext(workspace, choice, { cwd, target, trigger, trusted, state }),
    launch,
  );
  const lazy = launch.fork();
  if (target !== null && !launch.failure) session.touch?.(describeTouch(view, target, trigger), lazy);

  if (!options.account) view.recordAllFiles();
  const account = options.account ?? listWithNames(workspace, session.lazyNames);
  const failure = launch.failure ?? lazy.failure;
  const isKept = ({ status, reason, path, importedBy }: LedgerEntry) =>
    reason !== 'awaits-scope' || importedBy !== undefined || launch.wantsWaiting(status, path);
  const met = [...launch.entries, ...lazy.entries].filter(isKept);
  const entries = failure
    ? [...new Set([...met.map(({ path }) => path), ...account])].map((path) => entryOf(path, failure))
    : accountForAll(workspace, session, lazy, met, account, options);

  const present =
    options.account && !options.hasAllContext ? listContextFilesIn(view, cwd) : listContextFiles(workspace);
  const offered = accountForContext(
    view,
    [choice.loader, session],
    { cwd, state, failure },
    [...launch.context, ...lazy.context],
    present,
  );

  const shorten = (path: string) => (path.startsWith('/') ? relative(root, path) : path);
  return withHashes(workspace, {
    client: choice.loader.id,
    version: choice.version,
    basis: basisOf(choice),
    cwd: relative(root, cwd),
    target: target && relative(root, target),
    trigger: target === null ? null : trigger,
    trusted,
    ...(state !== 'fresh' && { state }),
    ...(launch.model !== undefined && { model: launch.model }),
    order: state === 'fresh' ? choice.loader.order : 'unspecified',
    project_root: launch.projectRoot && relative(root, launch.projectRoot),
    sources: keepInState(session, state, entries.filter(isKept)).map(
      (entry) => options.shared?.describe(entry) ?? describeSource(workspace, entry),
    ),
    context: offered.map((entry) => describeContext(workspace, entry, options.withText)),
    imports: [...launch.imports, ...lazy.imports].map((edge) => ({
      ...edge,
      from: shorten(edge.from),
      to: shorten(edge.to),
    })),
    settings: launch.settings.map((setting) => ({ ...setting, origin: shorten(setting.origin) })),
    problems: [...launch.problems, ...lazy.problems].map((problem) => ({ ...problem, path: shorten(problem.path) })),
    budget: lazy.budget ?? launch.budget,
  });
}

export function basisOf({ loader, version }: ClientChoice): Basis {
  if (loader.versions.length === 0) return 'documented';
  return loader.versions.includes(version) ? 'measured' : 'extrapolated';
}

const isAtLeast = perText((version) => perText((boundary) => compareVersions(version, boundary) >= 0));

function createContext(
  workspace: Workspace,
  choice: ClientChoice,
  situation: Pick<LoadContext, 'cwd' | 'target' | 'trigger' | 'trusted' | 'state'>,
): LoadContext {
  const { view, home, env } = workspace;
  const nearest = nearestVersion(choice.version, choice.loader.versions) ?? choice.version;
  return {
    cwd: situation.cwd,
    target: situation.target,
    trigger: situation.trigger,
    trusted: situation.trusted,
    state: situation.state,
    model: choice.model ?? null,
    view,
    home,
    env,
    instructionFiles() {
      view.recordAllFiles();
      return listInstructionFiles(workspace);
    },
    declared: choice.declared ?? {},
    since: isAtLeast(choice.version),
    seenIn: isAtLeast(nearest),
  };
}

function describeTouch(view: FileView, path: string, trigger: Touch['trigger']): Touch {
  return { path, trigger, kind: view.isDir(path) ? 'dir' : view.exists(path) ? 'file' : 'missing' };
}

/** Of several verdicts on a file that is not sent, the highest is shown. */
const NEARNESS: Record<Status, number> = { skipped: 0, unknown: 1, conditional: 2, listed: 3, truncated: 4, loaded: 4 };

/** The files that are sent, in order, and then one entry for every other file, by path. */
function accountForAll(
  workspace: Workspace,
  session: Session,
  ledger: Ledger,
  met: LedgerEntry[],
  account: readonly string[],
  options: PredictOptions,
): LedgerEntry[] {
  const sent = met.filter(isSent);
  const sentPaths = new Set(sent.map(({ path }) => path));
  const others = new Map<string, LedgerEntry>();
  const offer = (entry: LedgerEntry) => {
    const held = others.get(entry.path);
    if (!sentPaths.has(entry.path) && (!held || NEARNESS[entry.status] > NEARNESS[held.status]))
      others.set(entry.path, entry);
  };
  met.forEach(offer);

  const whyNot = perKey((path: string) => session.whyNot(path));
  const unmet = account.filter(
    (path) => !sentPaths.has(path) && !others.has(path) && whyNot(path).reason !== 'name-not-read',
  );
  const awaited = findConditional(workspace, session, ledger, unmet, options);
  awaited.forEach(offer);
  const awaitedAs = new Map(
    awaited.filter(({ status }) => status === 'conditional').map(({ path }) => [workspace.view.realPath(path), path]),
  );

  for (const path of account) {
    if (sentPaths.has(path) || (others.get(path)?.status ?? 'skipped') !== 'skipped') continue;
    const twin = ledger.sentAs(path) ?? awaitedAs.get(workspace.view.realPath(path));
    if (twin !== undefined && workspace.view.realPath(twin) === path) {
      others.set(path, entryOf(path, skipped('sent-through-link', { cause: twin })));
    } else if (!others.has(path)) {
      const verdict = whyNot(path);
      if (verdict.reason !== 'name-not-read' || !hasBorrowedName(path)) others.set(path, entryOf(path, verdict));
    }
  }
  return [...sent, ...[...others.values()].sort((a, b) => comparePaths(a.path, b.path))];
}

/** Touches a made-up file in each directory that holds one of `paths`, and reports what that would load. */
function findConditional(
  { root }: Workspace,
  session: Session,
  ledger: Ledger,
  paths: readonly string[],
  { triggers = TRIGGERS }: PredictOptions,
): LedgerEntry[] {
  if (!session.touch) return [];
  const found = new Map<string, LedgerEntry>();
  const dirs = new Set(paths.filter((path) => isInside(root, path)).map((path) => governedDirectory(path, root)));
  let trial = ledger.fork();
  for (const dir of [...dirs].sort(comparePaths)) {
    const path = child(dir, 'any-file');
    for (const trigger of triggers) {
      // Most trials leave their ledger blank.
      if (trial.entries.length > 0 || trial.budget || trial.failure) trial = ledger.fork();
      session.touch({ path, trigger, kind: 'file', isTrial: true }, trial);
      for (const entry of trial.entries) {
        const held = found.get(entry.path);
        if (!isSent(entry)) {
          if (!held || NEARNESS[entry.status] > NEARNESS[held.status]) found.set(entry.path, entry);
        } else if (held?.status !== 'conditional') {
          const reason = entry.reason === 'target-in-scope' ? 'awaits-scope' : 'awaits-directory';
          const scope = entry.scope ?? (dir === root ? '**' : `${relative(root, dir)}/**`);
          found.set(entry.path, { ...entry, status: 'conditional', reason, scope, triggers: [trigger], excluded: [] });
        } else if (!held.triggers?.includes(trigger)) {
          held.triggers = [...(held.triggers ?? []), trigger];
        }
      }
    }
  }
  return [...found.values()];
}

function entryOf(path: string, verdict: Verdict): LedgerEntry {
  return { path, phase: verdict.status === 'conditional' ? 'lazy' : 'launch', excluded: [], ...verdict };
}
