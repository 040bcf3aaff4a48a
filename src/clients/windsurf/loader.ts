import type { Loader } from '../../briefing/loader.js';

export const windsurfLoader: Loader = {
  id: 'windsurf',
  title: 'Windsurf',
  versions: [],
  order: 'defined',
  imports: null,
  names: ['AGENTS.md'],
  markers: ['.windsurf'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
