import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { printableJson } from '../text/printable.js';
import { relative } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Origin } from './install/installed.js';
import type { Exchange } from './recorder.js';
import type { Run } from './run.js';

/** `run.json` in the folder that `probe --out` keeps for one client. */
export interface KeptRun {
  schema: 'briefed/run/v1';
  client: string;
  version: string;
  executable_sha256: string;
  origin: Origin;
  /** The command line and the whole environment, as the client saw them. */
  argv: string[];
  env: Record<string, string>;
  home_files: Record<string, string>;
  exit_code: number | null;
  timed_out: boolean;
  /** `file` holds the request's bytes as they arrived, but for private lines. The answer lies beside it, as `.response`. */
  requests: ({ file: string } & Pick<Exchange, 'kind' | 'method' | 'url' | 'headers' | 'sha256' | 'status'>)[];
  /** The SHA-256 of each instruction file. Null for one that is absent. */
  fingerprints: { before: Record<string, string | null>; after: Record<string, string | null> };
}

/** Writes all that was recorded of a run into `<out>/<client>@<version>`. */
export function keepRun(out: string, { root }: Workspace, run: Run, scrub: (text: string) => string): void {
  const { client } = run.spec;
  const dir = join(out, `${client.client}@${client.version}`);
  mkdirSync(join(dir, 'requests'), { recursive: true });
  const write = (name: string, data: string | Uint8Array) => writeFileSync(join(dir, name), data);
  const scrubbed = (raw: Buffer) => {
    const text = scrub(raw.toString());
    return text === raw.toString() ? raw : text;
  };
  const shorten = (digests: Record<string, string | null>) =>
    Object.fromEntries(Object.entries(digests).map(([path, digest]) => [relative(root, path), digest]));

  const requests = run.exchanges.map(({ serial, raw, response, request: _, ...facts }) => {
    const file = `requests/${String(serial).padStart(3, '0')}`;
    write(`${file}.request`, scrubbed(raw));
    write(`${file}.response`, Buffer.concat(response));
    return { file: `${file}.request`, ...facts };
  });
  write('stdout.txt', run.process.stdout);
  write('stderr.txt', run.process.stderr);
  for (const { name, raw } of run.reports) write(basename(name), scrub(raw));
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
    } satisfies KeptRun),
  );
}
