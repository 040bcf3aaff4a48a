// Replays the layouts that `npm run measure` and `npm run sweep` kept, each against what the real client sent.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { listUnknown, predictsFailure, setUp } from '../../scripts/differential/case.js';
import { judgeAgreement } from '../../src/briefing/compare.js';
import { describeContext } from '../../src/briefing/context.js';
import { describeSource } from '../../src/briefing/source.js';
import { parseClient } from '../../src/clients/select.js';
import { predict } from '../../src/predict/predict.js';
import { resolve } from '../../src/tree/paths.js';

const folder = new URL('../data/measured/', import.meta.url);

describe.each(readdirSync(folder).map((file) => file.replace('.jsonl', '')))('%s', (id) => {
  const cases = readFileSync(new URL(`${id}.jsonl`, folder), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

  test.each(cases)('$name on $version', (layout) => {
    const { workspace, situation } = setUp(layout);
    const predicted = predict(
      workspace,
      { ...parseClient(`${id}@${layout.version}`), declared: layout.declared },
      situation,
    );
    const expectsFailure = predictsFailure(predicted);
    expect(expectsFailure).toBe(layout.observed === 'fails');
    if (expectsFailure) return;

    const sources = layout.observed.map(({ path, status = 'loaded', phase = 'launch', excluded = [], candidates }) => ({
      ...describeSource(workspace, {
        path: resolve(workspace.root, path),
        status,
        phase,
        excluded,
        reason: 'observed',
      }),
      candidates,
    }));
    expect(listUnknown(predicted)).toEqual(layout.unknown ?? []);
    const context = layout.context?.map((item) =>
      describeContext(workspace, {
        ...item,
        path: resolve(workspace.root, item.path),
        status: 'loaded',
        reason: 'observed',
      }),
    );
    const agreement = judgeAgreement(predicted, { ...predicted, sources, context }, workspace);
    expect([...agreement.mistakes, ...agreement.context.mistakes].map(({ kind, path }) => `${kind} ${path}`)).toEqual(
      [],
    );
  });
});
