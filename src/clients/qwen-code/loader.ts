import type { Loader } from '../../briefing/loader.js';

export const qwenCodeLoader: Loader = {
  id: 'qwen-code',
  title: 'Qwen Code',
  versions: ['0.24.4'],
  order: 'defined',
  imports: null,
  names: ['QWEN.md'],
  markers: ['QWEN.md', '.qwen'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
