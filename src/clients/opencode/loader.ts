import type { Loader } from '../../briefing/loader.js';

export const opencodeLoader: Loader = {
  id: 'opencode',
  title: 'opencode',
  versions: ['1.19.5'],
  order: 'defined',
  imports: null,
  names: ['AGENTS.md'],
  markers: ['opencode.json', '.opencode'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
