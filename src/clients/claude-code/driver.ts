import type { Driver } from '../../protocol/driver.js';

export const claudeCodeDriver: Driver = {
  id: 'claude-code',
  command: 'claude',
  distribution: (_, { os, arch }) => ({
    kind: 'npm',
    package: '@anthropic-ai/claude-code',
    executables: [`node_modules/@anthropic-ai/claude-code-${os}-${arch}/claude`],
  }),
  timeoutSeconds: 120,
  writesToRepository: false,
  launch() {
    throw new Error('the claude-code driver has no recipe yet');
  },
  toolCall: () => null,
  frames: () => [],
};
