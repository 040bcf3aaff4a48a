// The real client shows these rules on the layouts in test/data/measured/kilo.jsonl.

import type { Ledger } from '../../briefing/ledger.js';
import { findCheckout } from '../../tree/checkout.js';
import { basename, child, dirname, isInside, relative, resolve } from '../../tree/paths.js';
import { quoteValues } from '../model/definitions.js';
import { EMPTY, TEXT } from '../model/field-types.js';
import type { Loader } from '../model/loader.js';
import { findEntries, parseConfig, readConfig, readUserConfig } from '../opencode-family/config.js';
import { agentTypes, settingTypes } from '../opencode-family/field-types.js';
import type { Flavour, FlavourContext, Instruction } from '../opencode-family/flavour.js';
import { startSession } from '../opencode-family/session.js';
import { FOLDERS, kiloFacts, SETTINGS_NAMES } from './facts.js';
import { sendFilled } from './placeholders.js';
import { explainRule, listRules } from './rules.js';

const USER_SETTINGS_NAMES = ['config.json', 'kilo.json', 'kilo.jsonc', 'opencode.json', 'opencode.jsonc'];

const AGENT_TYPES = { ...agentTypes([EMPTY]), displayName: [TEXT] };

const FLAVOUR: Flavour = {
  name: 'kilo',
  folders: FOLDERS,
  defaultAgents: ['build', 'code'],
  primaryAgents: ['code', 'ask', 'debug', 'orchestrator'],
  agentTypes: AGENT_TYPES,
  stopsForBadFile: false,
  settingTypes: settingTypes(AGENT_TYPES, [EMPTY]),
  mendColons: (source) => quoteValues(source, (value) => value.includes(':')),
  lenders: listOwnerDirs,
  confinesSkills: true,
  boundaryOf,
  instructions: readInstructions,
  send: sendFilled,
  triggers: ['read'],
  resolvesTarget: true,
};

export const kiloLoader: Loader = {
  ...kiloFacts,
  launch(context, ledger) {
    const session = startSession(FLAVOUR, context, ledger);
    return { ...session, whyNot: (path) => explainRule(path, context.cwd) ?? session.whyNot(path) };
  },
};

/** Kilo warns of a settings file that it cannot use and starts without it, unless the file is in the user's folder. */
function readInstructions(launch: FlavourContext, ledger: Ledger): Instruction[] {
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
function listOwnerDirs({ view, cwd, searched }: FlavourContext): string[] {
  const checkout = findCheckout(view, cwd);
  if (!checkout?.isLinked || basename(checkout.commonDir) !== '.git') return [];
  return searched.map((dir) => resolve(dirname(checkout.commonDir), relative(checkout.root, dir)));
}

function boundaryOf(launch: FlavourContext, path: string): string | null {
  const { worktree, cwd, userDir, extraDir } = launch;
  if ([userDir, extraDir].some((dir) => dir !== null && isInside(dir, path))) return null;
  return [worktree ?? cwd, ...listOwnerDirs(launch).slice(-1)].find((dir) => isInside(dir, path)) ?? null;
}
