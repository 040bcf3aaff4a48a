// Start-up hooks and MCP servers. A loader never runs one: it records the definition, and the files that it names.
import type { ContextEntry } from '../../briefing/context.js';
import { isRecord, valueAt } from '../../text/structured.js';
import { dirname, resolve } from '../../tree/paths.js';
import type { LoadContext } from './loader.js';
import type { SettingsLayer } from './parts.js';

const PROGRAM = { status: 'conditional', reason: 'program-output' } as const;

/** One entry for each of `events` that a layer's `hooks` has a hook for. */
export function listHooks(
  context: LoadContext,
  layers: readonly SettingsLayer[],
  events: readonly string[],
): ContextEntry[] {
  return layers.flatMap(({ origin: path, values }) =>
    events.flatMap((name): ContextEntry[] => {
      const hooks = valueAt(values, 'hooks', name);
      if (!Array.isArray(hooks) || hooks.length === 0) return [];
      return [
        {
          kind: 'hook',
          name,
          path,
          key: `hooks.${name}`,
          ...PROGRAM,
          definition: hooks,
          inputs: listNamedFiles(context, path, hooks),
        },
      ];
    }),
  );
}

/** One entry for each server under `key` that is not switched off. */
export function listServers(context: LoadContext, layers: readonly SettingsLayer[], key: string): ContextEntry[] {
  return layers.flatMap(({ origin: path, values: { [key]: servers } }) =>
    Object.entries(isRecord(servers) ? servers : {}).flatMap(([name, server]): ContextEntry[] =>
      valueAt(server, 'enabled') === false || valueAt(server, 'disabled') === true
        ? []
        : [
            {
              kind: 'server',
              name,
              path,
              key: `${key}.${name}`,
              ...PROGRAM,
              definition: server,
              inputs: listNamedFiles(context, path, server),
            },
          ],
    ),
  );
}

/** The files that the words of a definition lead to. A variable before a path is taken for a project's directory. */
function listNamedFiles({ view, cwd }: LoadContext, settingsFile: string, definition: unknown): string[] {
  const words =
    JSON.stringify(definition)
      .replace(/\\["nt]/g, '"')
      .match(/(?<![\w$./{-])(?:\$\{?\w+\}?"?|\$\([^)]*\)"?)?[\p{L}\p{N}_./@+-]{2,}/gu) ?? [];
  const dirs = [cwd, dirname(settingsFile), dirname(dirname(settingsFile))];
  const paths = words
    .map((word) => word.replace(/^\$[^/]*\//, ''))
    .filter((word) => /[./]/.test(word) && !word.startsWith('/'))
    .flatMap((word) => dirs.map((dir) => resolve(dir, word)).find((path) => view.isFile(path)) ?? []);
  return [...new Set(paths)];
}
