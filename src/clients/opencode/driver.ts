import type { Driver } from '../../protocol/driver.js';
import { shellTools } from '../../protocol/shell-use.js';
import { familyDriver } from '../opencode-family/driver.js';

export const opencodeDriver: Driver = {
  id: 'opencode',
  command: 'opencode',
  distribution: (_, { os, arch }) => ({
    kind: 'npm',
    package: 'opencode-ai',
    executables: [`node_modules/opencode-${os}-${arch}/bin/opencode`],
  }),
  shellUse: shellTools({ bash: { directory: 'workdir' } }),
  timeoutSeconds: 240,
  ...familyDriver('opencode'),
};
