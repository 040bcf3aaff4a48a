import type { Loader } from '../../briefing/loader.js';

export const kiloLoader: Loader = {
  id: 'kilo',
  title: 'Kilo CLI',
  versions: ['7.7.7'],
  order: 'defined',
  imports: null,
  names: ['AGENTS.md'],
  markers: ['.kilo', '.kilocode'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
