import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { findCheckout } from '../../tree/checkout.js';
import { ancestors, basename, child, dirname, isInside, relative, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import type { LoadContext, Session, Touch } from '../model/loader.js';
import { isUsable, judgeName, judgePlace, pickFirst } from '../model/parts.js';
import { hasBorrowedName } from '../names.js';
import { offerContext } from './context.js';
import { NAMES } from './facts.js';
import { describeLaunch, type Flavour, type FlavourContext, type Instruction, type Pick } from './flavour.js';
import { globFiles } from './glob.js';

/** The read tool refuses these by their extension, and shows images and PDF files without any instructions. */
const NOT_TEXT =
  /.\.(?:zip|tar|gz|exe|dll|so|class|[jw]ar|7z|docx?|xlsx?|pptx?|od[tsp]|bin|dat|obj|o|a|lib|wasm|py[co]|png|jpe?g|gif|webp|pdf)$/i;
const SAMPLE_BYTES = 4096;

export function startSession(flavour: Flavour, context: LoadContext, ledger: Ledger): Session {
  const { view, cwd } = context;
  const launch = describeLaunch(context, flavour, findCheckout(view, cwd)?.root ?? null, ledger);
  const names = NAMES.filter((name) => launch.readsClaude || name !== 'CLAUDE.md');
  ledger.projectRoot = launch.worktree;

  // A path is sent once, in the place of its first mention. Two links to one file are two paths.
  const picks = new Map<string, Pick>();
  const found = [
    ...pickUserFile(launch, flavour, ledger),
    ...(launch.readsProject ? pickProjectFiles(launch, names, ledger) : []),
    ...pickConfigured(launch, flavour.instructions(launch, ledger), ledger),
  ];
  for (const pick of found) {
    const first = picks.get(pick.path) ?? pick;
    picks.set(pick.path, { ...first, isOwn: first.isOwn || pick.isOwn });
  }
  for (const pick of picks.values()) flavour.send(launch, pick, ledger);
  offerContext(launch, ledger);

  return {
    touch(touch, into) {
      // A file that is not there cannot be attached to a prompt, and the run ends at once.
      if (touch.trigger === 'mention' && touch.kind === 'missing') into.fail('client-fails', { cause: touch.path });
      if (!flavour.triggers.includes(touch.trigger) || !isReadAsText(view, touch)) return;
      const target = flavour.resolvesTarget ? view.realPath(touch.path) : touch.path;
      // The launch directory is compared as text, so from `app` a read in `app-e2e` counts as below it.
      for (const dir of ancestors(dirname(target)).filter((at) => at !== cwd && at.startsWith(cwd))) {
        // Here each directory chooses its own name, and whatever exists is chosen.
        const path = pickFirst(view, dir, names, into, (at) => isUsable(view, at, into) || view.exists(at));
        if (path && path !== target && !picks.has(path))
          flavour.send(launch, { path, reason: 'target-in-directory', details: {}, isOwn: false }, into);
      }
    },
    whyNot: (path) => explainAbsence(launch, flavour.name.toUpperCase(), path),
  };
}

/** Only the first that exists is read. The variable moves AGENTS.md, although for settings it only adds a folder. */
function pickUserFile(launch: FlavourContext, flavour: Flavour, ledger: Ledger): Pick[] {
  const { view, home, userDir, extraDir, readsClaude } = launch;
  const [usual, moved] = [userDir, extraDir].map((dir) => dir && child(dir, 'AGENTS.md'));
  const places = [moved ?? usual, readsClaude && home && child(home, '.claude/CLAUDE.md')];
  const [path, ...hidden] = places.flatMap((place) => (place && view.exists(place) ? [place] : []));
  if (usual && moved && usual !== moved && view.exists(usual))
    ledger.skip(usual, 'excluded', { setting: `${flavour.name.toUpperCase()}_CONFIG_DIR` });
  if (path === undefined) return [];
  for (const other of hidden) ledger.skip(other, 'shadowed', { cause: path });
  return [{ path, reason: 'user-file', details: {}, isOwn: true }];
}

/** The first name that exists anywhere on the way up is the only one read, innermost first. An empty file counts. */
function pickProjectFiles({ view, searched }: FlavourContext, names: readonly string[], ledger: Ledger): Pick[] {
  let chosen: string[] = [];
  for (const name of names) {
    const candidates = searched.map((dir) => child(dir, name));
    const present = candidates.filter((path) => isUsable(view, path, ledger) || view.exists(path));
    const loop = candidates.find((path) => view.resolve(path).kind === 'loop');
    const [preferred] = chosen;
    if (preferred === undefined) {
      // A loop of links makes the search for that name fail as a whole.
      if (loop) for (const path of present) ledger.skip(path, 'link-loop', { cause: loop });
      else chosen = present;
    } else if (!hasBorrowedName(name)) {
      for (const path of present) {
        const sibling = chosen.find((other) => dirname(other) === dirname(path));
        ledger.skip(path, sibling ? 'shadowed' : 'fallback-disabled', { cause: sibling ?? preferred });
      }
    }
  }
  return chosen.map((path) =>
    basename(path) === NAMES[0]
      ? { path, reason: 'discovered', details: {}, isOwn: false }
      : { path, reason: 'fallback', details: { cause: child(dirname(path), NAMES[0]) }, isOwn: false },
  );
}

/** Entries that are URLs are fetched by the client. They show in the setting, but are no file and so no source. */
function pickConfigured(launch: FlavourContext, instructions: readonly Instruction[], ledger: Ledger): Pick[] {
  const { view, cwd, readsProject } = launch;
  const listed = instructions.filter(({ origin }) => origin !== null);
  ledger.setting(
    'instructions',
    [...new Set(listed.map(({ pattern }) => pattern))],
    listed.at(-1)?.origin ?? 'default',
  );
  return instructions
    .filter(({ pattern }) => !/^https?:\/\//.test(pattern))
    .flatMap(({ pattern, origin, isOwn }) => {
      const isAbsolute = /^~?\//.test(pattern);
      const picks = listGlobs(launch, pattern).flatMap(({ dir, glob }) => {
        const files = globFiles(view, dir, glob, !isAbsolute);
        if (!files) ledger.fail('beyond-limit', { setting: 'instructions' });
        // The matches of one glob, and the rules of one folder, come in the order in which the disk lists them.
        const isRule = origin === null;
        const group = isRule ? relative(cwd, dir) : `${relative(cwd, dir)}/${glob}`;
        const isGrouped = isRule ? glob.endsWith('.md') : (files?.length ?? 0) > 1;
        const details = {
          ...(isRule ? {} : { setting: 'instructions' }),
          ...(isGrouped ? { order_group: group } : {}),
        };
        const reason = isRule ? 'always-on-rule' : 'configured';
        return (files ?? []).map(
          (path): Pick => ({ path, reason, details, isOwn: isOwn && (isAbsolute || !readsProject) }),
        );
      });
      if (picks.length === 0 && origin?.startsWith('/')) noteIdleEntry(launch, origin, pattern, ledger);
      return picks;
    });
}

/** An entry that finds files from the folder of its settings file was meant to start there. */
function noteIdleEntry({ view, cwd, home }: FlavourContext, origin: string, pattern: string, ledger: Ledger): void {
  if (pattern.startsWith('~') && home === null) return;
  const isMisplaced = (globFiles(view, dirname(origin), pattern, true)?.length ?? 0) > 0;
  const meant = relative(cwd, resolve(dirname(origin), pattern));
  const hint = isMisplaced
    ? `; an entry starts from the launch directory and not from this file, so write "${meant}"`
    : '';
  ledger.problem(origin, 'idle', `the entry "${pattern}" of instructions matches no file${hint}`);
}

/**
 * A relative pattern is tried from every searched directory, not from the file that lists it. An absolute one may
 * have wildcards in its last part only.
 */
function listGlobs(launch: FlavourContext, pattern: string): { dir: string; glob: string }[] {
  const { home, readsProject, searched, extraDir, userDir } = launch;
  if (/^~?\//.test(pattern)) {
    const absolute = pattern.replace(/^~/, () => home ?? '/~');
    const path = resolve('/', absolute);
    return [{ dir: dirname(path), glob: basename(path) }];
  }
  const dirs = readsProject ? searched : [extraDir ?? userDir].filter((dir) => dir !== null);
  return dirs.map((dir) => ({ dir, glob: pattern }));
}

function isReadAsText(view: FileView, { path, kind }: Touch): boolean {
  if (kind !== 'file' || NOT_TEXT.test(basename(path))) return false;
  const sample = view.readPart(path, SAMPLE_BYTES) ?? new Uint8Array();
  const controls = sample.filter((byte) => byte < 9 || (byte > 13 && byte < 32)).length;
  return !sample.includes(0) && controls <= 0.3 * sample.length;
}

function explainAbsence(launch: FlavourContext, prefix: string, path: string): Verdict {
  const { cwd, worktree, searched, readsClaude, readsProject } = launch;
  const byName = judgeName(path, NAMES, skipped('name-not-read', { setting: 'instructions' }));
  if (byName) return byName;
  const name = basename(path);
  if (name === 'CLAUDE.md' && !readsClaude)
    return skipped('excluded', { setting: `${prefix}_DISABLE_CLAUDE_CODE_PROMPT` });
  if (searched.includes(dirname(path)))
    return readsProject
      ? skipped('name-not-read')
      : skipped('excluded', { setting: `${prefix}_DISABLE_PROJECT_CONFIG` });
  // A file such as `.claude/CLAUDE.md` is not read for the project, though a read of a file beside it would bring it.
  if (isInside(cwd, path) && /(?:^|\/)\.[^/]+\/[^/]+$/.test(relative(cwd, path))) return skipped('place-not-searched');
  return judgePlace(path, cwd, worktree && child(worktree, '.git'));
}
