import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isSent } from '../../src/briefing/types.js';
import { parseClient } from '../../src/clients/select.js';
import { predict } from '../../src/predict/predict.js';
import { layoutWorkspace } from '../../src/tree/layout.js';
import { resolve } from '../../src/tree/paths.js';

const cases = readFileSync(new URL('../data/loaders.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

describe.each(Object.keys(cases[0].observed))('%s', (client) => {
  test.each(cases.filter(({ observed }) => observed[client]))('sends what was observed for $name', (layout) => {
    const workspace = layoutWorkspace(layout);
    const { root, view } = workspace;
    const briefing = predict(workspace, parseClient(client), {
      cwd: resolve(root, layout.cwd),
      target: layout.target && resolve(root, layout.target),
    });
    const observed = layout.observed[client];
    const inOrder = (paths) => (briefing.order === 'defined' ? paths : paths.toSorted());
    const sent = (keep) =>
      inOrder(
        briefing.sources
          .filter((source) => isSent(source) && keep(source))
          .map((source) => source.real_path)
          .filter((path) => layout.markers[path] && view.exists(resolve(root, path))),
      );

    expect(sent(({ phase }) => phase === 'launch')).toEqual(inOrder(observed.launch));
    expect(sent(({ phase }) => phase === 'lazy')).toEqual(inOrder(observed.after_read ?? []));
    expect(sent(({ status }) => status === 'truncated')).toEqual(inOrder(observed.cut));
  });
});
