import type { LiveModel, LiveModels } from '../request.js';

/** Each live language model of a run, beside the client that asks it. */
export function listModels(live: LiveModels | null | undefined): [string, LiveModel][] {
  return Object.entries({ ...live?.clients, ...(live?.adapters && { adapters: live.adapters }) });
}

export function listSecrets(live: LiveModels | null | undefined): string[] {
  return listModels(live).flatMap(([, { secrets }]) => secrets);
}

/**
 * What two runs must share for their trials to count together. Shards may reach one language model at several
 * addresses.
 */
export function identifyModels(live: LiveModels | null | undefined): unknown {
  return live ? listModels(live).map(([name, { model, protocol, price }]) => [name, model, protocol, price]) : null;
}
