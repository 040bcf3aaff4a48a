// Parsers cost start-up time, and loaders are synchronous. So each is required on first use, from a bundle of its own.
import { createRequire } from 'node:module';
import { once } from '../memo.js';
import { IS_BUNDLED } from '../version.js';

/** The build writes one bundle for each of these. */
export const LAZY_LIBRARIES: string[] = [];

function lazy<Library>(name: string): () => Library {
  LAZY_LIBRARIES.push(name);
  return once(() => createRequire(import.meta.url)(IS_BUNDLED ? `./vendor/${name}.cjs` : name));
}

export const yaml = lazy<typeof import('yaml')>('yaml');
export const toml = lazy<typeof import('smol-toml')>('smol-toml');
export const jsonc = lazy<typeof import('jsonc-parser')>('jsonc-parser');
export const marked = lazy<typeof import('marked')>('marked');
/** The versions that Claude Code bundles. Later ones read some input differently. */
export const marked15 = lazy<typeof import('marked-15')>('marked-15');
export const ignore705 = lazy<typeof import('ignore')>('ignore-7.0.5');
export const picomatch = lazy<typeof import('picomatch')>('picomatch');
export const minimatch = lazy<typeof import('minimatch')>('minimatch');
export const ignore = lazy<typeof import('ignore')>('ignore');
export const unbash = lazy<typeof import('unbash')>('unbash');
export const undici = lazy<typeof import('undici')>('undici');
export const diff = lazy<typeof import('diff')>('diff');
export const levenshtein = lazy<typeof import('fastest-levenshtein')>('fastest-levenshtein');
export const eastAsianWidth = lazy<typeof import('get-east-asian-width')>('get-east-asian-width');
export const jsonSchema = lazy<typeof import('@cfworker/json-schema')>('@cfworker/json-schema');
