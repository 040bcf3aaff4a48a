import type { Loader } from '../../briefing/loader.js';

export const geminiCliLoader: Loader = {
  id: 'gemini-cli',
  title: 'Gemini CLI',
  versions: ['0.54.4', '0.72.0'],
  order: 'defined',
  imports: null,
  names: ['GEMINI.md'],
  markers: ['GEMINI.md', '.gemini'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
