import type { Loader } from '../../briefing/loader.js';

export const crushLoader: Loader = {
  id: 'crush',
  title: 'Crush',
  versions: ['0.46.1'],
  order: 'defined',
  imports: null,
  names: ['CRUSH.md'],
  markers: ['CRUSH.md', 'crush.json'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
