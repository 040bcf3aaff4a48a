import type { Driver } from '../../protocol/driver.js';

export const aiderDriver: Driver = {
  id: 'aider',
  command: 'aider',
  distribution: () => ({ kind: 'pypi', package: 'aider-chat', executables: ['bin/aider'] }),
  timeoutSeconds: 120,
  writesToRepository: false,
  launch() {
    throw new Error('the aider driver has no recipe yet');
  },
  toolCall: () => null,
  frames: () => [],
};
