import type { Loader } from '../../briefing/loader.js';

export const copilotCloudLoader: Loader = {
  id: 'copilot-cloud',
  title: 'Copilot cloud agent',
  versions: [],
  order: 'defined',
  imports: null,
  names: ['AGENTS.md'],
  markers: [],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
