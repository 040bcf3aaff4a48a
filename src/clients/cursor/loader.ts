import type { Loader } from '../../briefing/loader.js';

export const cursorLoader: Loader = {
  id: 'cursor',
  title: 'Cursor',
  versions: [],
  order: 'defined',
  imports: null,
  names: ['AGENTS.md'],
  markers: ['.cursor'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
