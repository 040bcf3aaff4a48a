import type { ClientFacts } from '../model/facts.js';
import { contextFacts, describeSettings, NAMES } from '../opencode-family/facts.js';

/** Kilo still reads opencode's files, though not the `.opencode` folder. In this order in one of its own folders. */
export const SETTINGS_NAMES = ['kilo.jsonc', 'kilo.json', 'opencode.jsonc', 'opencode.json'];
/** The newer name comes first. */
export const FOLDERS = ['.kilo', '.kilocode'] as const;

export const kiloFacts: ClientFacts = {
  id: 'kilo',
  aliases: ['kilo-cli', 'kilocode', 'kilo-code'],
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
  addsFilesBy: { setting: 'instructions', lists: 'paths' },
  sharedKeys: { instructions: 'instructions' },
  settings: describeSettings('KILO'),
  borrowedNames: ['CONTEXT.md'],
  namePatterns: ['.kilocoderules-*'],
  folders: FOLDERS,
  rules: FOLDERS.map((folder) => ({ folder: `${folder}/rules` })),
  fixture: { importMarks: ['{file:', '}'] },
  ...contextFacts(FOLDERS, SETTINGS_NAMES),
};
