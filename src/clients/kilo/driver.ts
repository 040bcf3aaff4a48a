import type { Driver } from '../../protocol/driver.js';

export const kiloDriver: Driver = {
  id: 'kilo',
  command: 'kilo',
  distribution: (_, { os, arch }) => ({
    kind: 'npm',
    package: '@kilocode/cli',
    executables: [`node_modules/@kilocode/cli-${os}-${arch}/bin/kilo`],
  }),
  timeoutSeconds: 120,
  writesToRepository: false,
  launch() {
    throw new Error('the kilo driver has no recipe yet');
  },
  toolCall: () => null,
  frames: () => [],
};
