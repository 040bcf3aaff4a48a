/** Beyond this many trials, a rate counts as too close to its budget to settle. */
const MAX_TRIALS = 100_000;

export interface RateVerdict {
  passed: number;
  trials: number;
  /** Null with no trials. */
  rate: number | null;
  /** The exact two-sided (Clopper-Pearson) interval. */
  interval: [number, number];
  error_budget: number;
  /** `pass` and `fail` need the whole interval on one side of the budget. */
  status: 'pass' | 'fail' | 'incomplete';
  /** How many more trials would settle it if the rate stayed as it is. Null when no number within reach would. */
  trials_to_settle: number | null;
}

export function judgeRate(passed: number, trials: number, errorBudget: number, confidence: number): RateVerdict {
  const status = settle(passed, trials, errorBudget, confidence);
  return {
    passed,
    trials,
    rate: trials === 0 ? null : passed / trials,
    interval: exactInterval(passed, trials, confidence),
    error_budget: errorBudget,
    status,
    trials_to_settle: status === 'incomplete' ? trialsToSettle(passed, trials, errorBudget, confidence) : 0,
  };
}

export function exactInterval(passed: number, trials: number, confidence: number): [number, number] {
  const tail = (1 - confidence) / 2;
  return [lowerBound(passed, trials, tail), 1 - lowerBound(trials - passed, trials, tail)];
}

/** The interval lies beyond a rate exactly when the binomial tail at that rate is small, so no root is needed. */
function settle(passed: number, trials: number, errorBudget: number, confidence: number): RateVerdict['status'] {
  const tail = (1 - confidence) / 2;
  if (atLeast(passed, trials, 1 - errorBudget) <= tail) return 'pass';
  return atLeast(trials - passed, trials, errorBudget) <= tail ? 'fail' : 'incomplete';
}

function trialsToSettle(passed: number, trials: number, errorBudget: number, confidence: number): number | null {
  const rate = trials === 0 ? 1 : passed / trials;
  if (Math.abs(1 - rate - errorBudget) < 1e-12) return null;
  for (let total = trials + 1; total <= MAX_TRIALS; total += Math.ceil(total / 500)) {
    if (settle(Math.round(rate * total), total, errorBudget, confidence) !== 'incomplete') return total - trials;
  }
  return null;
}

/** The rate at which so many passes, or more, have the chance `tail`. */
function lowerBound(passed: number, trials: number, tail: number): number {
  if (passed === 0) return 0;
  let [low, high] = [0, 1];
  for (let step = 0; step < 50; step++) {
    const middle = (low + high) / 2;
    if (atLeast(passed, trials, middle) < tail) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

/** The chance of `least` or more successes in `trials`. Terms are kept as logarithms, which do not underflow. */
function atLeast(least: number, trials: number, chance: number): number {
  if (least <= 0 || chance >= 1) return 1;
  if (chance <= 0) return 0;
  const logOdds = Math.log1p(-chance) - Math.log(chance);
  let logTerm = trials * Math.log(chance);
  let sum = 0;
  for (let successes = trials; successes >= least; successes--) {
    sum += Math.exp(logTerm);
    logTerm += Math.log(successes / (trials - successes + 1)) + logOdds;
  }
  return Math.min(1, sum);
}
