import type { TrialObservation } from '../observation.js';
import type { CostRecord } from '../records.js';

/** There is no table of prices, which would be out of date: without a price from the user, the estimate is null. */
export function costOf({ usage, price }: Pick<TrialObservation, 'usage' | 'price'>): CostRecord {
  const cost = { currency: 'USD', provider_reported: usage.provider_reported_cost } as const;
  const { input_tokens: input, output_tokens: output } = usage;
  if (!price || input === null || output === null) return { ...cost, estimated: null, estimation_method: null };
  const [read, written] = [usage.cached_input_tokens ?? 0, usage.cache_write_tokens ?? 0];
  const cached = [
    { tokens: read, rate: price.cached_input, name: 'read from the cache' },
    { tokens: written, rate: price.cache_write, name: 'written to the cache' },
  ].filter(({ tokens }) => tokens > 0);
  const uncached = (input - read - written) * price.input + output * price.output;
  const remarks = cached.map(({ rate, name }) =>
    rate === undefined ? `; input ${name} has no price, and counts as fresh` : `; ${rate} for input ${name}`,
  );
  return {
    ...cost,
    estimated: cached.reduce((sum, { tokens, rate = price.input }) => sum + tokens * rate, uncached) / 1e6,
    estimation_method: `${price.input} and ${price.output} USD for a million input and output tokens${remarks.join('')}`,
  };
}
