import type { Driver } from '../../protocol/driver.js';

export const opencodeDriver: Driver = {
  id: 'opencode',
  command: 'opencode',
  distribution: (_, { os, arch }) => ({
    kind: 'npm',
    package: 'opencode-ai',
    executables: [`node_modules/opencode-${os}-${arch}/bin/opencode`],
  }),
  timeoutSeconds: 120,
  writesToRepository: false,
  launch() {
    throw new Error('the opencode driver has no recipe yet');
  },
  toolCall: () => null,
  frames: () => [],
};
