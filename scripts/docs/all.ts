import * as clients from './clients.js';
import * as commands from './commands.js';
import * as manifest from './manifest.js';
import * as rules from './rules.js';
import * as schemas from './schemas.js';
import * as sweeps from './sweeps.js';
import * as types from './types.js';

/** Every generated file, by its path. */
export async function generateAll(): Promise<Record<string, string>> {
  return Object.assign(
    {},
    ...(await Promise.all([clients, commands, manifest, rules, schemas, sweeps, types].map(({ pages }) => pages()))),
  );
}
