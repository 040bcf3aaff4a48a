import type { Ledger } from '../../briefing/ledger.js';
import type { Loader } from '../../briefing/loader.js';
import { findCheckout } from '../../tree/checkout.js';
import { basename, child, dirname, isInside, relative, resolve } from '../../tree/paths.js';
import { findEntries, parseConfig, readConfig, readUserConfig } from '../opencode-family/config.js';
import type { Flavour, Instruction, Launch } from '../opencode-family/flavour.js';
import { describeSettings, NAMES, startSession } from '../opencode-family/session.js';
import { sendFilled } from './placeholders.js';
import { explainRule, FOLDERS, listRules } from './rules.js';

/** Kilo still reads opencode's files, though not the `.opencode` folder. In this order in one of its own folders. */
const SETTINGS_NAMES = ['kilo.jsonc', 'kilo.json', 'opencode.jsonc', 'opencode.json'];
const USER_SETTINGS_NAMES = ['config.json', 'kilo.json', 'kilo.jsonc', 'opencode.json', 'opencode.jsonc'];

const FLAVOUR: Flavour = {
  name: 'kilo',
  instructions: readInstructions,
  send: sendFilled,
  triggers: ['read'],
  resolvesTarget: true,
};

export const kiloLoader: Loader = {
  id: 'kilo',
  title: 'Kilo CLI',
  versions: ['7.7.7'],
  order: 'defined',
  imports: 'inline',
  subagents: { default: true },
  names: [...NAMES, '.kilocoderules'],
  markers: [...FOLDERS, '.kilocoderules', 'kilo.json', 'kilo.jsonc'],
  settingsFiles: SETTINGS_NAMES.flatMap((name) => [name, ...FOLDERS.map((folder) => `${folder}/${name}`)]).map(
    (path) => ({ path, format: 'json5ish', keys: [['instructions']] }),
  ),
  sharedKeys: { instructions: 'instructions' },
  settings: describeSettings('KILO'),
  launch(context, ledger) {
    const session = startSession(FLAVOUR, context, ledger);
    return { ...session, whyNot: (path) => explainRule(path, context.cwd) ?? session.whyNot(path) };
  },
};

/** Kilo warns of a settings file that it cannot use and starts without it, unless the file is in the user's folder. */
function readInstructions(launch: Launch, ledger: Ledger): Instruction[] {
  const { home, env, cwd, worktree, extraDir, readsProject } = launch;
  const boundary = worktree ?? cwd;
  const project = readsProject ? launch.searched : [];
  const own = { isFatal: false, isOwn: true };
  const read = (path: string, isOwn: boolean) =>
    readConfig(launch, path, isOwn ? own : { ...own, isOwn, confinedTo: boundary }, ledger) ?? [];
  const readFolder = (dir: string, isOwn: boolean) => SETTINGS_NAMES.flatMap((name) => read(child(dir, name), isOwn));
  const findFolders = (dirs: readonly string[]) => findEntries(launch, dirs, FOLDERS.toReversed(), ledger);

  const shared = findFolders(readsProject ? listOwnerDirs(launch) : []);
  const folders = new Set([
    ...shared,
    ...findFolders([...project, ...(home ? [home] : [])]),
    ...(extraDir ? [extraDir] : []),
  ]);
  return [
    ...listRules(launch, ledger).map((pattern) => ({ pattern, origin: null, isOwn: !isInside(boundary, pattern) })),
    ...readUserConfig(launch, USER_SETTINGS_NAMES, env.KILO_CONFIG, false, ledger),
    ...['kilo', 'opencode']
      .flatMap((name) => findEntries(launch, project.toReversed(), [`${name}.json`, `${name}.jsonc`], ledger))
      .flatMap((path) => read(path, false)),
    ...[...folders].flatMap((dir) =>
      readFolder(dir, dir === extraDir || (!shared.includes(dir) && !isInside(boundary, dir))),
    ),
    ...(parseConfig(launch, env.KILO_CONFIG_CONTENT ?? '', 'environment', own, ledger) ?? []),
    ...(home ? readFolder('/etc/kilo', true) : []),
  ];
}

/** In a linked worktree, the same directories of the main checkout lend their settings, though not their rules. */
function listOwnerDirs({ view, cwd, searched }: Launch): string[] {
  const checkout = findCheckout(view, cwd);
  if (!checkout?.isLinked || basename(checkout.commonDir) !== '.git') return [];
  return searched.map((dir) => resolve(dirname(checkout.commonDir), relative(checkout.root, dir)));
}
