// The options that name a real model. `contract run` and `release qualify` share them.

import type { ClientChoice } from '../../clients/model/loader.js';
import { BriefedError, misuse } from '../../errors.js';
import type { LiveModel } from '../request.js';
import { checkEndpoint } from './endpoint.js';

export interface LiveOptions {
  /** The base of a real model's endpoint. Without it the scripted model runs, and compliance is not measured. */
  modelUrl?: string;
  /** By default, each client's `requested_model` in the manifest. */
  model?: string;
  /** The name of the variable that holds the endpoint's key. */
  keyEnv?: string;
  /** By default, 500. */
  maxRequests?: number;
  /** Input and output together. By default, 5,000,000. */
  maxTokens?: number;
  /** `input,output`, in US dollars for a million tokens. Without it no cost is estimated. */
  price?: string;
}

export function readLiveModel(
  options: LiveOptions,
  clients: readonly ClientChoice[],
  needsName = false,
): LiveModel | null {
  const { modelUrl: url, model = null, keyEnv, maxRequests = 500, maxTokens = 5_000_000, price } = options;
  if (url === undefined) {
    if (model === null && keyEnv === undefined && price === undefined) return null;
    throw misuse('--model, --key-env and --price describe a real model; name its endpoint with --model-url');
  }
  checkEndpoint(url, '--model-url');
  if (!model && (needsName || clients.some((client) => !client.model)))
    throw misuse('--model-url needs --model, or a requested_model for each client in the manifest');
  const [, input, output] = /^(\d+(?:\.\d+)?),(\d+(?:\.\d+)?)$/.exec(price ?? '') ?? [];
  if (price !== undefined && output === undefined)
    throw misuse('--price is the dollars for a million input and output tokens, such as 3,15');
  const key = keyEnv === undefined ? null : readVariable(keyEnv, '--key-env').trim();
  if (key !== null && !/^[!-~]+$/.test(key))
    throw misuse(`the key in ${keyEnv} holds a space or a character that a header cannot carry`);
  return {
    url,
    model,
    key,
    maxRequests,
    maxTokens,
    price: price === undefined ? null : { input: Number(input), output: Number(output) },
  };
}

/** What is given in place of a name may be the key itself, so only a plausible name is repeated. */
export function readVariable(name: string, flag: string): string {
  const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
  if (value) return value;
  const subject = /^[A-Z_][A-Z\d_]{0,63}$/.test(name) ? `${name} is not set` : 'no such variable is set';
  throw new BriefedError('missing-variable', `${flag} takes the name of an environment variable, and ${subject}`);
}
