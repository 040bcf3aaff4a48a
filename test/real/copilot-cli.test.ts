import { expect, test } from 'vitest';
import { copilotCliDriver as driver } from '../../src/clients/copilot-cli/driver.js';
import { copilotCliLoader } from '../../src/clients/copilot-cli/loader.js';
import { requireClient } from '../../src/lab/install/locate.js';
import { runClient } from '../../src/lab/run.js';
import { withStage } from '../../src/lab/stage.js';
import { layoutWorkspace } from '../../src/tree/layout.js';

test.each(copilotCliLoader.versions)(
  'in %s a general sub-agent gets the instructions, and explore does not',
  async (version) => {
    const workspace = layoutWorkspace({
      tree: { 'AGENTS.md': 'Named.', '.github/instructions/a.instructions.md': 'Rule.' },
    });
    const { root, view } = workspace;
    const client = await requireClient(driver, version, { install: true });
    const steps = [undefined, 'explore'].map((agent) => ({ kind: 'delegate', prompt: 'Look around.', agent }));
    const { exchanges, setup } = await withStage(workspace, {}, (stage) =>
      runClient(stage, { driver, client, cwd: root, steps }),
    );
    const context = { ...setup, isFile: (path) => view.isFile(path), read: () => null };
    const told = exchanges
      .filter(({ kind }) => kind === 'subagent')
      .map(({ request }) => driver.frames(request, context).map(({ text }) => text.trim()));
    expect(told).toEqual([['Named.', 'Rule.'], []]);
  },
);
