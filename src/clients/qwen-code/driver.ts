import type { Driver } from '../../protocol/driver.js';

export const qwenCodeDriver: Driver = {
  id: 'qwen-code',
  command: 'qwen',
  distribution: () => ({
    kind: 'npm',
    package: '@qwen-code/qwen-code',
    executables: ['node_modules/@qwen-code/qwen-code/cli-entry.js'],
    node: 22,
  }),
  timeoutSeconds: 120,
  writesToRepository: false,
  launch() {
    throw new Error('the qwen-code driver has no recipe yet');
  },
  toolCall: () => null,
  frames: () => [],
};
