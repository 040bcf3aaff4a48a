import type { Loader } from '../../briefing/loader.js';

export const aiderLoader: Loader = {
  id: 'aider',
  title: 'aider',
  versions: ['0.86.2'],
  order: 'defined',
  imports: null,
  names: ['CONVENTIONS.md'],
  markers: ['.aider.conf.yml'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
