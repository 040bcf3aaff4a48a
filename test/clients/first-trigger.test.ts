import { expect, test } from 'vitest';
import { setUp } from '../../scripts/differential/case.js';
import { generateCase } from '../../scripts/differential/generate.js';
import { PROFILES } from '../../scripts/differential/profiles.js';
import { predict } from '../../src/briefing/predict.js';
import { parseClients } from '../../src/clients/select.js';

test('stopping at the first trigger that loads all it meets changes no verdict', () => {
  let waiting = 0;
  for (const choice of parseClients('all')) {
    for (let index = 0; index < 25; index++) {
      const { layout } = generateCase(`first-${index}`, PROFILES[choice.loader.id] ?? PROFILES['claude-code']);
      const { workspace, situation } = setUp({ ...layout, target: null });
      const verdicts = (options) =>
        predict(workspace, choice, situation, options).sources.map(({ path, status, reason }) => [
          path,
          status,
          reason,
        ]);
      const whole = verdicts({});
      expect(verdicts({ firstTriggerOnly: true }), `${choice.loader.id} ${index}`).toEqual(whole);
      waiting += whole.filter(([, status]) => status === 'conditional').length;
    }
  }
  expect(waiting).toBeGreaterThan(50);
});
