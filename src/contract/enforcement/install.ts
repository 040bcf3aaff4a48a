// Puts a control into a client's launch.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readText } from '../../clients/model/parts.js';
import { BriefedError } from '../../errors.js';
import type { Mount } from '../../lab/sandbox/types.js';
import type { ClientControl } from '../../manifest/types.js';
import type { Controls } from '../../protocol/controls.js';
import type { ClientCommand, LaunchSetup } from '../../protocol/driver.js';
import { shellWord } from '../../text/shell.js';
import { mergeData, parseData } from '../../text/structured.js';
import { toml } from '../../text/vendor.js';
import { child, resolve } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { IS_BUNDLED } from '../../version.js';
import { BIN } from './attempts.js';
import { filesOfControl } from './plan.js';

export const AUDIT_LOG = 'hook-audit.jsonl';
const PACKAGE_IN_SANDBOX = '/briefed/package';

/** This package's own command, for hooks to call. */
export function ownCommand(isSandboxed: boolean): { mounts: Mount[]; homeFiles: Record<string, string> } {
  const folder = fileURLToPath(new URL(IS_BUNDLED ? '..' : '../../..', import.meta.url));
  if (!existsSync(join(folder, 'dist/cli.js'))) {
    throw new BriefedError('not-built', `${join(folder, 'dist/cli.js')} is missing; run "npm run build"`);
  }
  const cli = join(isSandboxed ? PACKAGE_IN_SANDBOX : folder, 'dist/cli.js');
  return {
    mounts: ['package.json', 'dist'].map((name) => ({
      kind: 'read-only',
      from: join(folder, name),
      at: child(PACKAGE_IN_SANDBOX, name),
    })),
    homeFiles: { [`${BIN}/briefed`]: `#!/bin/sh\nexec node ${shellWord(cli)} "$@"\n` },
  };
}

/** The repository's files that a control needs. A missing one would make the control look broken, so it is refused. */
export function requireControlFiles({ view, root }: Workspace, control: ClientControl): string[] {
  const paths = filesOfControl(control);
  const missing = paths.find((path) => !view.isFile(resolve(root, path)));
  if (missing !== undefined) {
    throw new BriefedError('invalid-enforcement', `the control "${control.id}" names ${missing}, which is not a file`);
  }
  return paths;
}

/** What a control puts in the home directory, by path there. */
export function homeFilesOf(
  control: ClientControl,
  controls: Controls,
  { view, root }: Workspace,
  setup: LaunchSetup,
): [string, string][] {
  const copied = Object.entries(control.home).map(([path, from]): [string, string] => [
    path,
    readText(view, resolve(root, from)),
  ]);
  if (control.policy === undefined) return copied;
  const words = [
    ...[child(setup.home, `${BIN}/briefed`), 'hook', '--client', controls.id],
    ...['--policy', resolve(setup.root, control.policy), '--audit-log', child(setup.out, AUDIT_LOG)],
  ];
  // Most clients let a call through when its hook cannot start.
  const { path, values } = controls.installHook(`${words.map(shellWord).join(' ')} || exit 2`);
  return [...copied, [path, JSON.stringify(values)]];
}

/** A control's argument replaces the driver's of the same name, and its settings go on top of the driver's. */
export function withControl(
  launch: ClientCommand,
  control: ClientControl,
  files: readonly [string, string][],
): ClientCommand {
  const flagOf = (arg = '') => (arg.startsWith('--') ? arg.split('=')[0] : undefined);
  const replaced = new Set(control.args.flatMap((arg) => flagOf(arg) ?? []));
  const kept = launch.args.filter((arg, index) =>
    arg.startsWith('-') ? !replaced.has(flagOf(arg) ?? '') : !replaced.has(launch.args[index - 1] ?? ''),
  );
  const homeFiles = { ...launch.homeFiles };
  for (const [path, text] of files) homeFiles[path] = mergeSettings(path, homeFiles[path], text);
  return { ...launch, args: [...kept, ...control.args], env: { ...launch.env, ...control.env }, homeFiles };
}

/** A file that cannot be parsed is left as it is, for the client to stumble over as it would in use. */
function mergeSettings(path: string, base: string | undefined, over: string): string {
  if (base === undefined) return over;
  const format = path.endsWith('.toml') ? 'toml' : 'jsonc';
  const [under, top] = [parseData(base, format), parseData(over, format)];
  if (!under.ok || !top.ok) return over;
  const merged = mergeData(under.value, top.value);
  return format === 'toml' ? toml().stringify(merged) : JSON.stringify(merged);
}
