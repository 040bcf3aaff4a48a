import type { Loader } from '../../briefing/loader.js';

export const claudeCodeLoader: Loader = {
  id: 'claude-code',
  title: 'Claude Code',
  versions: ['2.1.226', '2.1.319', '2.1.358'],
  order: 'defined',
  imports: null,
  names: ['CLAUDE.md'],
  markers: ['CLAUDE.md', 'CLAUDE.local.md', '.claude'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
