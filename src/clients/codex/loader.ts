import type { Loader } from '../../briefing/loader.js';

export const codexLoader: Loader = {
  id: 'codex',
  title: 'Codex',
  versions: ['0.147.0', '0.177.3'],
  order: 'defined',
  imports: null,
  names: ['AGENTS.md'],
  markers: ['AGENTS.md', 'AGENTS.override.md', '.codex'],
  settingsFiles: [],
  settings: {},
  launch: () => ({ whyNot: () => ({ status: 'unknown', reason: 'indeterminate' }) }),
};
