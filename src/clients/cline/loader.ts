import type { Loader } from '../../briefing/loader.js';

export const clineLoader: Loader = {
  id: 'cline',
  title: 'Cline',
  versions: [],
  order: 'defined',
  imports: null,
  names: ['AGENTS.md'],
  markers: ['.clinerules'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
