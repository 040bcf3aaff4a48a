import type { Loader } from '../../briefing/loader.js';

export const gooseLoader: Loader = {
  id: 'goose',
  title: 'goose',
  versions: ['1.52.0'],
  order: 'defined',
  imports: null,
  names: ['.goosehints'],
  markers: ['.goosehints'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
