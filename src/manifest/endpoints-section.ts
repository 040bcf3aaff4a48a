import * as z from 'zod/mini';
import { PROTOCOLS } from '../protocol/exchange.js';
import { amount, doc, optional, text, withDefault } from './fields.js';

const endpoint = z.strictObject({
  url: doc("The base that the vendor's own library takes, or the whole address to which requests go.", text),
  key_env: optional('The name of the variable that holds the key.', text),
  wire: optional(
    'The wire format. By default, the one that `url` ends in, else the one that the client and the language model need.',
    z.enum(PROTOCOLS),
  ),
  headers: withDefault(
    'More headers. `$NAME` in a value stands for that variable, whose value is kept out of the evidence.',
    z.record(z.string(), z.string()),
    {},
  ),
  price: optional(
    'US dollars for a million tokens, to estimate the cost.',
    z.strictObject({
      input: doc('For input.', amount),
      output: doc('For output.', amount),
      cached_input: optional('For input that is read from the cache. By default, as `input`.', amount),
      cache_write: optional('For input that is written to the cache. By default, as `input`.', amount),
    }),
  ),
});

export const endpointsSection = {
  endpoints: withDefault(
    "Where `--live` sends each client's requests, by the client's id. The client asks for its `requested_model`.",
    z.record(z.string(), endpoint),
    {},
  ),
};
