import type { Loader } from '../../briefing/loader.js';

export const copilotCliLoader: Loader = {
  id: 'copilot-cli',
  title: 'Copilot CLI',
  versions: ['1.0.78', '1.0.102'],
  order: 'defined',
  imports: null,
  names: ['AGENTS.md'],
  markers: ['.github/copilot-instructions.md', '.github/instructions'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
