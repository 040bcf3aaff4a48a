import type { Driver } from '../../protocol/driver.js';

export const piDriver: Driver = {
  id: 'pi',
  command: 'pi',
  distribution: () => ({
    kind: 'npm',
    package: '@earendil-works/pi-coding-agent',
    executables: ['node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js'],
    node: 22,
  }),
  timeoutSeconds: 120,
  writesToRepository: false,
  launch() {
    throw new Error('the pi driver has no recipe yet');
  },
  toolCall: () => null,
  frames: () => [],
};
