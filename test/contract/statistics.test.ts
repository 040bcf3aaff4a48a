import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exactInterval, judgeRate } from '../../src/contract/statistics.js';

// The bounds are beta quantiles from @stdlib.
test.each([
  [8, 10, 0.443905, 0.974789],
  [95, 100, 0.887165, 0.983568],
  [20, 20, 0.831567, 1],
  [0, 20, 0, 0.168433],
  [0, 0, 0, 1],
])('the exact interval of %i in %i', (passed, trials, low, high) => {
  const interval = exactInterval(passed, trials, 0.95);
  expect(interval[0]).toBeCloseTo(low, 5);
  expect(interval[1]).toBeCloseTo(high, 5);
});

test('a clean record settles a budget of 10% at the 36th trial, and not before', () => {
  expect(judgeRate(1, 1, 0.1, 0.95)).toMatchObject({ status: 'incomplete', trials_to_settle: 35 });
  expect(judgeRate(35, 35, 0.1, 0.95).status).toBe('incomplete');
  expect(judgeRate(36, 36, 0.1, 0.95)).toMatchObject({ status: 'pass', trials_to_settle: 0 });
});

test('a rate that lies on the budget never settles', () => {
  expect(judgeRate(90, 100, 0.1, 0.95)).toMatchObject({ status: 'incomplete', trials_to_settle: null });
});

test('large counts do not underflow', () => {
  const [low, high] = exactInterval(9000, 10_000, 0.95);
  expect([low.toFixed(3), high.toFixed(3)]).toEqual(['0.894', '0.906']);
});

test('the verdict agrees with the interval', () => {
  const counts = fc.integer({ min: 1, max: 80 }).chain((trials) => fc.tuple(fc.nat(trials), fc.constant(trials)));
  const property = fc.property(counts, fc.constantFrom(0.05, 0.2, 0.5), ([passed, trials], budget) => {
    const { status, interval } = judgeRate(passed, trials, budget, 0.95);
    expect(status).toBe(interval[0] >= 1 - budget ? 'pass' : interval[1] <= 1 - budget ? 'fail' : 'incomplete');
  });
  fc.assert(property, { seed: 5, numRuns: 60 });
});
