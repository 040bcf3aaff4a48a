import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { requireDriver } from '../../src/clients/drivers.js';
import { installClient } from '../../src/lab/install/install.js';
import { withStage } from '../../src/lab/stage.js';
import { perKey } from '../../src/memo.js';
import { observe } from '../../src/observe/observe.js';
import { openWorkingTree } from '../../src/tree/workspace.js';
import { homeOf } from '../support/repo.js';

const keptFor = perKey(() => ({}));

/** Runs a client, keeps its transcripts in the repository's home, and returns what its requests held. */
export async function runFor(root, spec, { steps = [], cwd = root, resumeBy = null, compacts = false } = {}) {
  const [id, version] = spec.split('@');
  const driver = requireDriver(id);
  const client = await installClient(driver, version);
  const kept = keptFor(root);
  const { briefing, fault } = await withStage(openWorkingTree(root).workspace, {}, (stage) =>
    observe(stage, {
      driver,
      client,
      cwd,
      compacts,
      prompt: 'A secretPrompt.',
      steps: steps.map(([kind, path]) => ({ kind, path: join(root, path), content: 'secretWritten\n' })),
      // A copy has no history, and a client records the commit only where there is one.
      mounts: [{ kind: 'read-only', from: join(root, '.git'), at: join(root, '.git') }],
      adjust: (launch) =>
        resumeBy ? { ...launch, args: resumeBy(launch.args), homeFiles: { ...kept, ...launch.homeFiles } } : launch,
      collect(artifacts, { home }) {
        for (const path of artifacts
          .list(home)
          .filter((one) => /\.jsonl$|\.project_root$|workspace\.yaml$|projects\.json$/.test(one))) {
          const name = path.slice(home.length + 1);
          kept[name] = artifacts.read(path);
          mkdirSync(dirname(join(homeOf(root), name)), { recursive: true });
          writeFileSync(join(homeOf(root), name), kept[name]);
        }
      },
    }),
  );
  if (!resumeBy && !compacts) expect(fault).toBeNull();
  return briefing;
}
