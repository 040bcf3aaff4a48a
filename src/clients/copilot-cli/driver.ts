import type { Driver } from '../../protocol/driver.js';

export const copilotCliDriver: Driver = {
  id: 'copilot-cli',
  command: 'copilot',
  distribution: (_, { os, arch }) => ({
    kind: 'npm',
    package: '@github/copilot',
    executables: [`node_modules/@github/copilot-${os}-${arch}/copilot`],
  }),
  timeoutSeconds: 120,
  writesToRepository: false,
  launch() {
    throw new Error('the copilot-cli driver has no recipe yet');
  },
  toolCall: () => null,
  frames: () => [],
};
