import { requireDriver } from '../clients/drivers.js';
import type { ClientChoice } from '../clients/model/loader.js';
import { RUNNABLE } from '../clients/runnable.js';
import { parseClients } from '../clients/select.js';
import { errorCode, errorMessage, misuse } from '../errors.js';
import { distributionOf } from '../lab/install/install.js';
import type { InstalledClient } from '../lab/install/installed.js';
import { requireClient } from '../lab/install/locate.js';
import { listReleases } from '../lab/install/package-managers.js';
import type { RunOptions } from '../lab/options.js';
import { withRelease } from '../lab/sandbox/borrow.js';
import { requireSandbox } from '../lab/sandbox/sandbox.js';
import { findChanges } from '../probe/survey/changes.js';
import { measureClient, unmeasuredRow } from '../probe/survey/measure.js';
import { findNewReleases, mergeRows, readSurvey } from '../probe/survey/store.js';
import type { SurveyResult, SurveyRow, UnlistedClient } from '../probe/survey/types.js';
import { requireReplaceable, requireWritableFile } from '../storage/out-folder.js';
import { writeWholeFile } from '../storage/write.js';
import { printableJson } from '../text/printable.js';

const DEFAULT_LIMIT = 5;

export interface SurveyOptions extends RunOptions {
  /** `id` or `id@version`. By default, every client that can be run, at its newest measured version. */
  client?: string | readonly string[];
  /** The file of an earlier result, to compare with. */
  previous?: string;
  /** Measure the releases published since `previous`, or without it the newest. Only `install` keeps them. */
  newReleases?: boolean;
  /** How many of one client's newest releases to measure at most. By default, 5. */
  limit?: number;
  /** A file to write the result to, together with the rows of `previous` that it does not replace. */
  out?: string;
}

/** Runs real clients on a fixed set of small layouts, and says what each loads and whether its loader model agrees. */
export async function survey(options: SurveyOptions = {}): Promise<SurveyResult> {
  const { out, newReleases } = options;
  refuseIdleOptions(options);
  const earlier = options.previous === undefined ? null : readSurvey(options.previous);
  if (out !== undefined) {
    requireWritableFile(out);
    requireReplaceable(out, 'briefed/survey/v1', '--out');
  }
  const named = parseClients(options.client ?? 'all', {}, RUNNABLE);
  for (const { loader } of named) requireDriver(loader.id);
  requireSandbox(options.sandbox);

  const { choices, unlisted } = newReleases
    ? await chooseNewReleases(named, earlier ?? [], options)
    : { choices: named, unlisted: [] };
  const present = new Map<ClientChoice, InstalledClient>();
  for (const choice of newReleases || options.install ? [] : choices)
    present.set(choice, await requireClient(requireDriver(choice.loader.id), choice.version, options));

  const rows: SurveyRow[] = [];
  const result = (): SurveyResult => ({
    schema: 'briefed/survey/v1',
    rows,
    changes: findChanges(rows, earlier),
    ...(unlisted.length > 0 && { unlisted }),
  });
  const save = async () => {
    if (out !== undefined) writeWholeFile(out, printableJson({ ...result(), rows: mergeRows(earlier ?? [], rows) }));
  };
  for (const choice of choices) {
    const client = present.get(choice);
    rows.push(await (client ? measureClient(choice, client, options) : installAndMeasure(choice, options)));
    // After each row, so that an interrupted survey keeps what it has measured.
    await save();
  }
  if (choices.length === 0) await save();
  return result();
}

function refuseIdleOptions({ client, newReleases, limit }: SurveyOptions): void {
  if (limit !== undefined && !newReleases) throw misuse('--limit counts new releases; add --new-releases');
  if (newReleases && [client ?? []].flat().some((spec) => spec.includes('@')))
    throw misuse('--new-releases chooses the versions; name each client without one, or use --install in its place');
}

async function chooseNewReleases(
  named: readonly ClientChoice[],
  earlier: readonly SurveyRow[],
  options: SurveyOptions,
): Promise<{ choices: ClientChoice[]; unlisted: UnlistedClient[] }> {
  const choices: ClientChoice[] = [];
  const unlisted: UnlistedClient[] = [];
  for (const { loader, version } of named) {
    options.onProgress?.(`Listing the releases of ${loader.id}`);
    try {
      const published = await listReleases(distributionOf(requireDriver(loader.id), version), options.signal);
      const releases = findNewReleases(loader.id, published, earlier, options.limit ?? DEFAULT_LIMIT);
      choices.push(...releases.map((release) => ({ loader, version: release })));
    } catch (error) {
      if (!concernsOneClient(error)) throw error;
      unlisted.push({ client: loader.id, detail: errorMessage(error) });
    }
  }
  return { choices, unlisted };
}

async function installAndMeasure(choice: ClientChoice, options: SurveyOptions): Promise<SurveyRow> {
  const driver = requireDriver(choice.loader.id);
  const run = (client: InstalledClient) => measureClient(choice, client, options);
  try {
    return options.install
      ? await run(await requireClient(driver, choice.version, options))
      : await withRelease(driver, choice.version, options, run);
  } catch (error) {
    if (options.signal?.aborted || !concernsOneClient(error)) throw error;
    return unmeasuredRow(choice, errorMessage(error));
  }
}

/** A package manager that is missing or fails is no reason to leave the other clients unmeasured. */
function concernsOneClient(error: unknown): boolean {
  return errorCode(error) === 'install-failed' || errorCode(error) === 'no-package-manager';
}
