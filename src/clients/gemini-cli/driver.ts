import type { Driver } from '../../protocol/driver.js';

export const geminiCliDriver: Driver = {
  id: 'gemini-cli',
  command: 'gemini',
  distribution: () => ({
    kind: 'npm',
    package: '@google/gemini-cli',
    executables: ['node_modules/@google/gemini-cli/bundle/gemini.js'],
    node: 20,
  }),
  timeoutSeconds: 120,
  writesToRepository: false,
  launch() {
    throw new Error('the gemini-cli driver has no recipe yet');
  },
  toolCall: () => null,
  frames: () => [],
};
