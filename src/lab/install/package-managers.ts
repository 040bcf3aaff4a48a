// Installs by each ecosystem's own tool, so that the user's mirrors and proxies apply.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BriefedError } from '../../errors.js';
import type { Distribution, Platform } from '../../protocol/driver.js';
import { jsonOf } from '../../protocol/json.js';
import { stringsOf, valueAt } from '../../text/structured.js';
import { compareVersions, isVersion } from '../../text/versions.js';
import { isForeignPlatform } from '../platform.js';
import { findOnPath, lastWords, runProcess } from '../process.js';
import type { Origin } from './installed.js';

const INSTALL_SECONDS = 1800;
const PYTHONS = ['python3.12', 'python3.11', 'python3.10', 'python3'];

export async function installWithNpm(
  spec: string,
  executables: readonly string[],
  dir: string,
  { platform, signal, cache }: { platform: Platform; signal?: AbortSignal; cache?: string },
): Promise<Origin> {
  writeFileSync(join(dir, 'package.json'), '{"private":true}\n');
  const flags = [
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--no-bin-links',
    '--package-lock',
    '--include=optional',
    '--global=false',
    '--loglevel=error',
    // These choose the optional packages. npm holds the one that is named to this machine, unless it is forced.
    ...(isForeignPlatform(platform)
      ? [`--os=${platform.os}`, `--cpu=${platform.arch}`, '--libc=glibc', '--force']
      : []),
    ...(cache ? ['--cache', cache] : []),
  ];
  await run([...npm(), 'install', '--prefix', dir, ...flags, '--', spec], dir, signal);
  const lock: unknown = JSON.parse(readFileSync(join(dir, 'package-lock.json'), 'utf8'));
  const digests = executables.flatMap((path) => stringsOf(valueAt(lock, 'packages', packageFolder(path), 'integrity')));
  return { kind: 'npm', source: spec, integrity: digests[0] ?? null };
}

/** The npm package that holds a path. */
export function packageFolder(path: string): string {
  return /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? dirname(path);
}

export async function installWithConda(
  name: string,
  version: string,
  dir: string,
  signal?: AbortSignal,
): Promise<Origin> {
  const prefix = join(dir, 'env');
  const source = `${name}==${version}`;
  await run(
    [
      conda(),
      'create',
      '--yes',
      '--quiet',
      '--copy',
      '--prefix',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      source,
    ],
    dir,
    signal,
  );
  const meta = readdirSync(join(prefix, 'conda-meta')).find((file) => file.startsWith(`${name}-${version}-`));
  const digest = meta && valueAt(JSON.parse(readFileSync(join(prefix, 'conda-meta', meta), 'utf8')), 'sha256');
  return {
    kind: 'conda',
    source: `conda-forge::${source}`,
    integrity: typeof digest === 'string' ? `sha256-${digest}` : null,
  };
}

/** Makes an environment of its own, and also returns the prefix of the Python that it depends on. */
export async function installWithPip(
  name: string,
  version: string,
  dir: string,
  signal?: AbortSignal,
): Promise<{ origin: Origin; python: string }> {
  const env = join(dir, 'env');
  await withPython((python) => run([python, '-m', 'venv', '--clear', env], dir, signal));
  const inEnv = join(env, 'bin/python');
  const source = `${name}==${version}`;
  await run([inEnv, '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', source], dir, signal);
  const python = (await run([inEnv, '-c', 'import sys; print(sys.base_prefix)'], dir, signal)).trim();
  return { origin: { kind: 'pypi', source, integrity: null }, python };
}

/**
 * Tries each Python in turn, since a version manager leaves commands on PATH that do not run. Installing and listing
 * share the order: pip lists only the releases that its own Python can run.
 */
async function withPython(attempt: (python: string) => Promise<string>): Promise<string> {
  let failure: unknown;
  for (const python of findPythons()) {
    try {
      return await attempt(python);
    } catch (error) {
      failure = error;
    }
  }
  throw failure ?? missing('Python 3.10 to 3.12');
}

/** Every stable release of a client, oldest first. A source that lists none has failed. */
export async function listReleases(distribution: Distribution, signal?: AbortSignal): Promise<string[]> {
  const refuse = (why: string, code = 'install-failed') =>
    new BriefedError(code, `cannot list the releases of ${distribution.package}: ${why}`);
  const listed = await askForVersions(distribution, signal).catch((error) => {
    throw error instanceof BriefedError ? refuse(error.message, error.code) : error;
  });
  const stable = [...new Set(listed)].filter((version) => isVersion(version) && !version.includes('-'));
  if (stable.length === 0) throw refuse('its source names none');
  return stable.sort(compareVersions);
}

async function askForVersions({ kind, package: name }: Distribution, signal?: AbortSignal): Promise<string[]> {
  // Not the current directory: a repository's own .npmrc must not choose the source.
  const ask = (command: string[]) => run(command, dirname(process.execPath), signal);
  if (kind === 'npm') return stringsOf(jsonOf(await ask([...npm(), 'view', '--json', '--', name, 'versions'])));
  if (kind === 'pypi')
    return (await withPython((python) => ask([python, '-m', 'pip', 'index', 'versions', name]))).split(/[\s,]+/);
  const found = await ask([conda(), 'search', '--json', '--override-channels', '-c', 'conda-forge', name]);
  return [...found.matchAll(/"version":\s*"([^"]+)"/g)].map(([, version = '']) => version);
}

export function findPythons(): string[] {
  return PYTHONS.flatMap((command) => findOnPath(command) ?? []);
}

export function findConda(): string | null {
  return findOnPath('micromamba') ?? findOnPath('mamba') ?? findOnPath('conda');
}

function npm(): string[] {
  // On Windows `npm` is a batch file, which cannot be started without a shell.
  if (process.platform === 'win32')
    return [process.execPath, join(dirname(process.execPath), 'node_modules/npm/bin/npm-cli.js')];
  return [findOnPath('npm') ?? missing('npm')];
}

function conda(): string {
  return findConda() ?? missing('micromamba, mamba or conda');
}

function missing(tool: string): never {
  throw new BriefedError('no-package-manager', `it needs ${tool} on PATH`);
}

async function run(command: string[], cwd: string, signal?: AbortSignal): Promise<string> {
  const result = await runProcess(command, { cwd, env: process.env, timeoutSeconds: INSTALL_SECONDS, signal });
  if (result.code === 0) return result.stdout;
  throw new BriefedError(
    'install-failed',
    result.timedOut ? `no end after ${INSTALL_SECONDS} seconds` : causeIn(result.stderr || result.stdout),
  );
}

/** npm gives a code, the cause, and then advice. The other tools end with the cause. */
function causeIn(output: string): string {
  const cause = /^npm (?:error|ERR!) (?!(?:code|errno|syscall|path) )(?:notarget |network )?(.+)$/m.exec(output)?.[1];
  return lastWords(cause ?? output);
}
