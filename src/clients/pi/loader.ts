import type { Loader } from '../../briefing/loader.js';

export const piLoader: Loader = {
  id: 'pi',
  title: 'pi',
  versions: ['1.5.0', '1.10.0'],
  order: 'defined',
  imports: null,
  names: ['AGENTS.md'],
  markers: ['.pi'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
