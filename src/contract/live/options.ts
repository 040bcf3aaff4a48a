// The options that name live language models. `contract run` and `release qualify` share them.

import { findDriver } from '../../clients/drivers.js';
import type { ClientChoice } from '../../clients/model/loader.js';
import { findLoader } from '../../clients/select.js';
import { BriefedError, misuse } from '../../errors.js';
import { findEndpointFaults, VARIABLE } from '../../manifest/endpoint-faults.js';
import type { EndpointSettings, Manifest } from '../../manifest/types.js';
import { PROTOCOLS, type Protocol } from '../../protocol/exchange.js';
import { listOf } from '../../text/words.js';
import type { LiveModel, LiveModels } from '../request.js';
import { chooseProtocol } from './endpoint.js';

export interface LiveOptions {
  /** Use the manifest's `endpoints`. Without this or `modelUrl` the scripted language model runs, and compliance is not measured. */
  live?: boolean;
  /** The base of a live language model's endpoint, for every client to which `live` gives none. The next five describe it. */
  modelUrl?: string;
  /** By default, each client's `requested_model` in the manifest. */
  model?: string;
  /** The name of the variable that holds the endpoint's key. */
  keyEnv?: string;
  /** By default, the format that `modelUrl` ends in, else the one that the client and the language model need. */
  wire?: Protocol;
  /** Each is `Name: value`. `$NAME` in a value stands for that variable. */
  header?: readonly string[];
  /** `input,output[,cached input[,cache write]]`, in US dollars for a million tokens. Without it no cost is estimated. */
  price?: string;
  /** By default, 500. */
  maxRequests?: number;
  /** Input and output together. By default, 5,000,000. */
  maxTokens?: number;
}

/** An endpoint, with the language model that is named beside it and the names that its settings go by in messages. */
interface Described {
  settings: EndpointSettings;
  model?: string;
  nameOf(key: keyof EndpointSettings): string;
}

const FLAGS = { url: '--model-url', key_env: '--key-env', wire: '--wire', headers: '--header', price: '--price' };

/** The manifest alone never sends a key anywhere: whoever can edit it could name any variable and any host. */
export function readLiveModels(
  options: LiveOptions,
  manifest: Pick<Manifest, 'endpoints'> | null,
  choices: readonly ClientChoice[],
  hasAdapters = false,
): LiveModels | null {
  const { live, maxRequests = 500, maxTokens = 5_000_000 } = options;
  const shared = readFlags(options);
  if (!live && !shared) return null;
  const declared = new Map(
    Object.entries((live && manifest?.endpoints) || {}).map(([name, settings]): [unknown, Described] => [
      findLoader(name)?.id,
      { settings, nameOf: (key) => `endpoints.${name}.${key}` },
    ]),
  );
  if (live && !choices.some(({ loader }) => declared.has(loader.id)))
    throw misuse(
      "--live uses the manifest's endpoints, and it has none for these clients; add them, or give --model-url",
    );
  const clients = choices.flatMap((choice) => {
    const described = declared.get(choice.loader.id) ?? shared;
    return described ? [[choice.loader.id, openEndpoint(described, choice)] as const] : [];
  });
  const adapters = hasAdapters && shared ? openEndpoint(shared, null) : null;
  return { clients: Object.fromEntries(clients), adapters, maxRequests, maxTokens };
}

function readFlags({ modelUrl: url, model, keyEnv, wire, header = [], price }: LiveOptions): Described | null {
  if (url === undefined) {
    if ([model, keyEnv, wire, header[0], price].every((given) => given === undefined)) return null;
    throw misuse(
      '--model, --key-env, --wire, --header and --price describe a live language model; name its endpoint with --model-url',
    );
  }
  if (wire !== undefined && !PROTOCOLS.includes(wire)) throw misuse(`--wire is ${listOf(PROTOCOLS, 4, 'or')}`);
  const headers = header.map((line) => {
    const [, name, value] = /^([^:]+):(.*)$/s.exec(line) ?? [];
    if (name === undefined || value === undefined) throw misuse('--header is written "Name: value"');
    return [name.trim(), value.trim()];
  });
  const settings = { url, key_env: keyEnv, wire, headers: Object.fromEntries(headers), price: readPrice(price) };
  const [first] = findEndpointFaults(settings);
  if (first) throw misuse(`${FLAGS[first.key]} ${first.fault}`);
  return { settings, model, nameOf: (key) => FLAGS[key] };
}

function readPrice(price: string | undefined): EndpointSettings['price'] {
  if (price === undefined) return undefined;
  if (!/^\d+(?:\.\d+)?(?:,\d+(?:\.\d+)?){1,3}$/.test(price))
    throw misuse(
      '--price is the dollars for a million input, output and perhaps cached tokens, such as 3,15 or 3,15,0.3',
    );
  const [input = 0, output = 0, cached_input, cache_write] = price.split(',').map(Number);
  return { input, output, cached_input, cache_write };
}

/** For a client, or with null for the adapters. */
function openEndpoint({ settings, nameOf, ...named }: Described, choice: ClientChoice | null): LiveModel {
  const { url, key_env, wire, price = null } = settings;
  const model = named.model ?? choice?.model;
  if (!model)
    throw misuse(
      nameOf('url') === FLAGS.url
        ? '--model-url needs --model, or a requested_model for each client in the manifest'
        : `${nameOf('url')} needs a requested_model for ${choice?.loader.id} in the manifest`,
    );
  const driver = choice && findDriver(choice.loader.id);
  if (driver && wire && !driver.protocols.includes(wire))
    throw misuse(
      `${nameOf('wire')}: ${driver.id} speaks ${listOf(driver.protocols, 4, 'or')}, and briefed does not translate`,
    );
  const secrets: string[] = [];
  const readSecret = (name: string, key: keyof EndpointSettings) => {
    const value = readVariable(name, nameOf(key)).trim();
    if (!/^[ -~]+$/.test(value) || (key === 'key_env' && value.includes(' ')))
      throw misuse(`the key in ${name} holds a space or a character that a header cannot carry`);
    secrets.push(value);
    return value;
  };
  const headers = Object.entries(settings.headers).map(([name, value]) => [
    name.toLowerCase(),
    value.replace(VARIABLE, (_, bare, braced) => readSecret(bare ?? braced, 'headers')),
  ]);
  return {
    url,
    model,
    protocol: driver ? (wire ?? chooseProtocol(driver.protocols, url, model)) : null,
    key: key_env === undefined ? null : readSecret(key_env, 'key_env'),
    headers: Object.fromEntries(headers),
    secrets,
    price,
  };
}

/** What is given in place of a name may be the key itself, so only a plausible name is repeated. */
export function readVariable(name: string, flag: string): string {
  const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
  if (value) return value;
  const subject = /^[A-Z_][A-Z\d_]{0,63}$/.test(name) ? `${name} is not set` : 'no such variable is set';
  throw new BriefedError('missing-variable', `${flag} takes the name of an environment variable, and ${subject}`);
}
