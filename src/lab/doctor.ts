import { tmpdir } from 'node:os';
import { DRIVERS } from '../clients/drivers.js';
import { errorMessage } from '../errors.js';
import { cacheDirectory, makeScratch, removeTree } from '../storage/scratch.js';
import { tryGit } from '../tree/git.js';
import { toViewPath } from '../tree/paths.js';
import { listInstalled } from './install/installed.js';
import { findConda, findPythons } from './install/package-managers.js';
import { findOnPath } from './process.js';
import { checkSandbox } from './sandbox/sandbox.js';

export interface DoctorCheck {
  id: 'node' | 'git' | 'sandbox' | 'temporary-folder' | 'cache' | 'npm' | 'conda' | 'python' | 'clients';
  /** `missing` stops every probe. `limited` stops only some of what briefed does. */
  status: 'ok' | 'limited' | 'missing';
  /** A version, a path, or what is wrong. */
  detail: string;
  remedy: string | null;
}

export interface DoctorResult {
  schema: 'briefed/doctor/v1';
  /** Whether clients can be run in a sandbox here, once they are installed. */
  can_probe: boolean;
  checks: DoctorCheck[];
}

/** Tries what a probe needs, and says what to install. */
export async function doctor(): Promise<DoctorResult> {
  const ok = (id: DoctorCheck['id'], detail: string): DoctorCheck => ({ id, status: 'ok', detail, remedy: null });
  const optional = (id: DoctorCheck['id'], detail: string | null | undefined, remedy: string): DoctorCheck =>
    detail ? ok(id, detail) : { id, status: 'limited', detail: 'not found', remedy };
  const writable = (
    id: DoctorCheck['id'],
    dir: string,
    status: DoctorCheck['status'],
    variable: string,
  ): DoctorCheck => {
    try {
      removeTree(makeScratch(dir));
      return ok(id, dir);
    } catch (error) {
      return { id, status, detail: errorMessage(error), remedy: `Set ${variable} to a folder that you can write to` };
    }
  };
  const sandbox = checkSandbox();
  const installed = DRIVERS.flatMap(({ id, command }) => [
    ...listInstalled(id).map(({ version }) => `${id}@${version}`),
    ...(findOnPath(command) ? [`${id} (on PATH)`] : []),
  ]);
  const checks: DoctorCheck[] = [
    ok('node', process.versions.node),
    optional(
      'git',
      tryGit(toViewPath('.'), ['--version'])?.replace('git version', '').trim(),
      'Install git: diff, affected and release need it, and probe uses it to leave out ignored files',
    ),
    sandbox.sandbox
      ? ok('sandbox', sandbox.sandbox.description)
      : { id: 'sandbox', status: 'missing', detail: sandbox.problem, remedy: sandbox.remedy },
    writable('temporary-folder', tmpdir(), 'missing', 'TMPDIR'),
    writable('cache', cacheDirectory(), 'limited', 'BRIEFED_CACHE_DIR'),
    optional('npm', findOnPath('npm'), 'Install npm, by which most clients are fetched'),
    optional('conda', findConda(), 'Only to install Crush: get micromamba, or put crush on PATH'),
    optional('python', findPythons()[0], 'Only to install aider: get Python 3.10 to 3.12'),
    optional('clients', installed.join(', '), 'Run "briefed probe --install", or "briefed clients install codex"'),
  ];
  return { schema: 'briefed/doctor/v1', can_probe: checks.every(({ status }) => status !== 'missing'), checks };
}
