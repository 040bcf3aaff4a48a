// The real client shows these rules on the layouts in test/data/measured/opencode.jsonl.

import type { Ledger } from '../../briefing/ledger.js';
import { stringAt } from '../../text/structured.js';
import { child } from '../../tree/paths.js';
import type { Loader } from '../model/loader.js';
import { isUsableUnchecked } from '../model/parts.js';
import { findEntries, parseConfig, readConfig, readUserConfig } from '../opencode-family/config.js';
import { agentTypes, settingTypes } from '../opencode-family/field-types.js';
import type { Flavour, FlavourContext, Instruction } from '../opencode-family/flavour.js';
import { startSession } from '../opencode-family/session.js';
import { opencodeFacts, SETTINGS_NAMES } from './facts.js';
import { toFirstFormat } from './next-format.js';

const RULES = { isFatal: true, isOwn: true };

const AGENT_TYPES = agentTypes([]);

const FLAVOUR: Flavour = {
  name: 'opencode',
  folders: ['.opencode'],
  defaultAgents: ['build'],
  agentTypes: AGENT_TYPES,
  stopsForBadFile: true,
  settingTypes: {
    ...settingTypes(AGENT_TYPES, []),
    'command.*': [{ name: 'a mapping with a template', fits: (command) => stringAt(command, 'template') !== null }],
    permissions: [{ name: 'a key of this version, which calls it "permission"', fits: () => false }],
  },
  normalize: toFirstFormat,
  // The value becomes a block, to which the indented lines below it then belong.
  mendColons: (source) => source.replace(/^([a-z_]\w*) *: *([^\s"'|>].*?:.*?|:.*?)[ \t]*$/gim, '$1: |-\n  $2'),
  instructions: readInstructions,
  send({ view }, { path, reason, details }, ledger) {
    if (isUsableUnchecked(view, path, ledger)) ledger.send(path, reason, details);
  },
  triggers: ['read', 'mention'],
  resolvesTarget: false,
};

export const opencodeLoader: Loader = {
  ...opencodeFacts,
  launch: (context, ledger) => startSession(FLAVOUR, context, ledger),
};

/** Plain files are read from the root down, and then `.opencode` folders from the launch directory up. */
function readInstructions(launch: FlavourContext, ledger: Ledger): Instruction[] {
  const { home, env, extraDir } = launch;
  const project = launch.readsProject ? launch.searched : [];
  const folders = [...findEntries(launch, [...project, ...(home ? [home] : [])], ['.opencode'], ledger), extraDir];
  const files = [
    ...findEntries(launch, project.toReversed(), SETTINGS_NAMES, ledger),
    ...[...new Set(folders)].flatMap((dir) => (dir ? SETTINGS_NAMES.map((name) => child(dir, name)) : [])),
  ];
  const managed = home ? SETTINGS_NAMES.map((name) => `/etc/opencode/${name}`) : [];
  const read = (path: string) => readConfig(launch, path, RULES, ledger) ?? [];
  return [
    ...readUserConfig(launch, ['config.json', ...SETTINGS_NAMES], env.OPENCODE_CONFIG, true, ledger),
    ...files.flatMap(read),
    ...(parseConfig(launch, env.OPENCODE_CONFIG_CONTENT ?? '', 'environment', RULES, ledger) ?? []),
    ...managed.flatMap(read),
  ];
}
