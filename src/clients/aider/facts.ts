import type { ClientFacts } from '../model/facts.js';

export const SETTINGS_NAME = '.aider.conf.yml';
/** The options that decide what is sent. */
export const KEYS = ['read', 'file', 'load', 'encoding', 'git', 'add-gitignore-files'] as const;

export const aiderFacts: ClientFacts = {
  id: 'aider',
  title: 'aider',
  versions: ['0.86.2'],
  // The paths are kept in a set, whose order changes from run to run.
  order: 'unspecified',
  imports: null,
  names: ['CONVENTIONS.md'],
  readsOnlyListed: true,
  markers: [SETTINGS_NAME, '.aiderignore'],
  settingsFiles: [{ path: SETTINGS_NAME, format: 'yaml', keys: KEYS.map((key) => [key]) }],
  addsFilesBy: { setting: 'read', lists: 'paths' },
  sharedKeys: { read: 'read', encoding: 'encoding' },
  settings: {
    read: "Files and folders to send read-only (`read` in the user's own `.aider.conf.yml`).",
    encoding: 'The encoding in which aider reads files. By default, `utf-8`.',
  },
  borrowedNames: ['CONVENTIONS.md'],
  otherSettings: ['.aiderignore'],
};
