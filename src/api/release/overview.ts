import { errorMessage } from '../../errors.js';
import type { Waiver } from '../../manifest/contract-types.js';
import type { Drift } from '../../release/candidate/drift.js';
import { nameOf, type ReleaseName } from '../../release/releases.js';
import { readStatus } from './read-status.js';

export interface OverviewRow {
  /** As it was named. */
  dir: string;
  /** `drifted` is any difference for which `status --check` fails. `broken` could not be read. */
  state: 'released' | 'drifted' | 'unreleased' | 'broken';
  /** `client@version`, of the last release or before any of the manifest. */
  pins: string[];
  drift: Drift[];
  /** What else keeps it from matching its lock file, or why it could not be read. */
  problems: string[];
  waivers: Waiver[];
  last_release: (ReleaseName & { at: string | null }) | null;
}

export interface OverviewResult {
  schema: 'briefed/release-overview/v1';
  /** True when every checkout is `released`. */
  matches_lock: boolean;
  repositories: OverviewRow[];
}

/** Gives the release status of each checkout in `dirs`, one row for each. It needs no client, and a checkout that cannot be read is a row too. */
export async function releaseOverview({ dirs }: { dirs: readonly string[] }): Promise<OverviewResult> {
  const repositories: OverviewRow[] = [];
  for (const dir of dirs) repositories.push(await readRow(dir));
  const matches_lock = repositories.every(({ state }) => state === 'released');
  return { schema: 'briefed/release-overview/v1', matches_lock, repositories };
}

async function readRow(dir: string): Promise<OverviewRow> {
  try {
    const { status, pins } = await readStatus(dir);
    const { last_known_good: good, matches_lock, drift, untested, damage, waivers, history } = status;
    return {
      dir,
      state: matches_lock ? 'released' : good ? 'drifted' : 'unreleased',
      pins: pins.map(({ client, version }) => `${client}@${version}`),
      drift,
      problems: [...untested.map(({ message }) => message), ...damage],
      waivers,
      last_release: good && { ...nameOf(good), at: history.findLast(({ action }) => action !== 'stage')?.at ?? null },
    };
  } catch (error) {
    return {
      dir,
      state: 'broken',
      pins: [],
      drift: [],
      problems: [errorMessage(error)],
      waivers: [],
      last_release: null,
    };
  }
}
