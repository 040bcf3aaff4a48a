import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BriefedError } from '../errors.js';
import { printableJson } from '../text/printable.js';
import { relative } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Run } from './run.js';

/** Evidence is never written over anything. */
export function requireEmptyFolder(dir: string): string {
  if (!existsSync(dir) || (statSync(dir).isDirectory() && readdirSync(dir).length === 0)) return dir;
  throw new BriefedError('bad-usage', `${dir} is not an empty folder; give --out a new one`);
}

/** Writes all that was recorded of a run into `<out>/<client>@<version>`. */
export function keepRun(out: string, { root }: Workspace, run: Run): void {
  const { client } = run.spec;
  const dir = join(out, `${client.client}@${client.version}`);
  mkdirSync(join(dir, 'requests'), { recursive: true });
  const write = (name: string, data: string | Uint8Array) => writeFileSync(join(dir, name), data);
  const shorten = (digests: Record<string, string | null>) =>
    Object.fromEntries(Object.entries(digests).map(([path, digest]) => [relative(root, path), digest]));

  const requests = run.exchanges.map(({ serial, raw, response, request: _, ...facts }) => {
    const file = `requests/${String(serial).padStart(3, '0')}`;
    write(`${file}.request`, raw);
    write(`${file}.response`, Buffer.concat(response));
    return { file: `${file}.request`, ...facts };
  });
  write('stdout.txt', run.process.stdout);
  write('stderr.txt', run.process.stderr);
  for (const { name, raw } of run.reports) write(basename(name), raw);
  const { argv, env, homeFiles, process: ended, fingerprints } = run;
  write(
    'run.json',
    printableJson({
      schema: 'briefed/run/v1',
      client: client.client,
      version: client.version,
      executable_sha256: client.sha256,
      origin: client.origin,
      argv,
      env,
      home_files: homeFiles,
      exit_code: ended.code,
      timed_out: ended.timedOut,
      requests,
      fingerprints: { before: shorten(fingerprints.before), after: shorten(fingerprints.after) },
    }),
  );
}

/** Evidence holds raw requests, and would make the checkout dirty. So a new folder of it keeps itself out of git. */
export function hideFromGit(dir: string): void {
  writeFileSync(join(dir, '.gitignore'), '*\n');
}
