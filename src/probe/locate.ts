import { requireDriver } from '../clients/drivers.js';
import type { ClientChoice } from '../clients/model/loader.js';
import { BriefedError, misuse } from '../errors.js';
import type { InstalledClient } from '../lab/install/installed.js';
import { locateClient, requireClient } from '../lab/install/locate.js';
import type { RunOptions } from '../lab/options.js';
import { mapInParallel } from '../lab/parallel.js';
import type { OpenedSituation, SituationOptions } from '../project/situation.js';

export interface Located {
  choice: ClientChoice;
  client: InstalledClient;
}

/** A client that was asked for has to be there. Of the default ones, those that are there are probed. */
export async function findClients(
  { choices, pins }: OpenedSituation,
  options: SituationOptions & RunOptions & { bin?: string },
): Promise<{ found: Located[]; missing: string[] }> {
  if (options.bin !== undefined && choices.length !== 1)
    throw misuse('--bin runs one program; say which client it is with --client');
  for (const { loader } of choices) requireDriver(loader.id);
  const namesVersion = (version: string) => [options.client ?? []].flat().some((spec) => spec.includes(version));
  const locate = async (choice: ClientChoice): Promise<Located | string> => {
    const { loader, version } = choice;
    const isAskedFor = options.client !== undefined || loader.id in pins;
    const anyVersion = !namesVersion(version) && pins[loader.id]?.version === undefined;
    const client = await (isAskedFor ? requireClient : locateClient)(requireDriver(loader.id), version, {
      ...options,
      anyVersion,
    });
    if (client && !anyVersion && client.version !== version) {
      throw new BriefedError(
        'bad-binary',
        `${options.bin} says that it is version ${client.version}, not ${version}; use --client ${loader.id}@${client.version}`,
      );
    }
    return client ? { choice: { ...choice, version: client.version }, client } : `${loader.id}@${version}`;
  };
  const located = await mapInParallel(choices, locate, options.jobs);
  const found = located.filter((one) => typeof one !== 'string');
  if (found.length > 0) return { found, missing: located.filter((one) => typeof one === 'string') };
  const cause =
    choices.length === 0
      ? 'the manifest names no client that can be run; choose one with --client'
      : 'no client is installed; pass --install to fetch them, or add --client codex to fetch just one';
  throw new BriefedError('not-installed', cause);
}
