import type { Driver } from '../../protocol/driver.js';

export const codexDriver: Driver = {
  id: 'codex',
  command: 'codex',
  distribution: (_, { os, arch }) => ({
    kind: 'npm',
    package: '@openai/codex',
    executables: [`node_modules/@openai/codex-${os}-${arch}/vendor/x86_64-unknown-linux-musl/bin/codex`],
  }),
  timeoutSeconds: 120,
  writesToRepository: false,
  launch() {
    throw new Error('the codex driver has no recipe yet');
  },
  toolCall: () => null,
  frames: () => [],
};
