import type { Loader } from '../../briefing/loader.js';

export const ampLoader: Loader = {
  id: 'amp',
  title: 'Amp',
  versions: [],
  order: 'defined',
  imports: null,
  names: ['AGENTS.md'],
  markers: ['.amp'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
