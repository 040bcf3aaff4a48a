import type { ClientFacts } from '../model/facts.js';
import { contextFacts, describeSettings, NAMES } from '../opencode-family/facts.js';

export const SETTINGS_NAMES = ['opencode.json', 'opencode.jsonc'];

export const opencodeFacts: ClientFacts = {
  id: 'opencode',
  aliases: ['open-code'],
  title: 'opencode',
  versions: ['1.19.5'],
  order: 'defined',
  imports: null,
  subagents: { default: true },
  names: NAMES,
  markers: [...SETTINGS_NAMES, '.opencode'],
  settingsFiles: SETTINGS_NAMES.flatMap((name) => [name, `.opencode/${name}`]).map((path) => ({
    path,
    format: 'json5ish',
    keys: [['instructions']],
  })),
  addsFilesBy: { setting: 'instructions', lists: 'paths' },
  sharedKeys: { instructions: 'instructions' },
  settings: describeSettings('OPENCODE'),
  borrowedNames: ['CONTEXT.md'],
  folders: ['.opencode'],
  ...contextFacts(['.opencode'], SETTINGS_NAMES),
};
