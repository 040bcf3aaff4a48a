import type { Driver } from '../../protocol/driver.js';

export const crushDriver: Driver = {
  id: 'crush',
  command: 'crush',
  distribution: () => ({ kind: 'conda', package: 'crush', executables: ['bin/crush'] }),
  timeoutSeconds: 120,
  writesToRepository: false,
  launch() {
    throw new Error('the crush driver has no recipe yet');
  },
  toolCall: () => null,
  frames: () => [],
};
