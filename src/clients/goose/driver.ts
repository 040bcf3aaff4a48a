import type { Driver } from '../../protocol/driver.js';

export const gooseDriver: Driver = {
  id: 'goose',
  command: 'goose',
  distribution: (_, { os, arch }) => ({
    kind: 'npm',
    package: `@aaif/goose-binary-${os}-${arch}`,
    executables: [`node_modules/@aaif/goose-binary-${os}-${arch}/bin/goose`],
  }),
  timeoutSeconds: 120,
  writesToRepository: false,
  launch() {
    throw new Error('the goose driver has no recipe yet');
  },
  toolCall: () => null,
  frames: () => [],
};
