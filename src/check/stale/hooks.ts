// The commands of the hooks in clients' settings, where they name a script or a task that is not there.
import { CLIENT_FOLDERS, isSettingsLike } from '../../clients/names.js';
import { readDocument, spanOf } from '../../diagnosis/source-text.js';
import { lineLocator } from '../../text/lines.js';
import { isRecord, parseData, valueAt } from '../../text/structured.js';
import { ancestors, basename, dirname } from '../../tree/paths.js';
import type { Fault, RuleContext } from '../rule.js';
import { findCommandFault } from './declared-command.js';
import { splitCommands } from './shell.js';

/** How hooks spell the project's directory. */
const PROJECT =
  /"?\$(?:\{?(?:CLAUDE|GEMINI|QWEN|CURSOR)_PROJECT_DIR(?::-\.)?\}?|\(git rev-parse --show-toplevel\))"?\/([^\s"]*)"?/g;

/** A command that looks before it runs expects that the script may be absent. */
const GUARD = /(?:\btest|\[) +(?:! +)?-[efx] |\bcommand -v\b|\|\|/;

export function* findStaleHooks({ workspace, counts }: RuleContext): Generator<Fault<'stale-command'>> {
  const isHookFile = (path: string) =>
    path.includes('/.') && path.endsWith('.json') && (isSettingsLike(path) || path.endsWith('/hooks.json'));
  for (const path of workspace.files().filter(isHookFile)) {
    const folder = ancestors(path).find(
      (dir) => CLIENT_FOLDERS.includes(basename(dir)) && dir.length > workspace.root.length,
    );
    if (
      !folder ||
      !counts(`${dirname(folder)}/any-file`) ||
      /\/(?:plugins|extensions|skills)\//.test(path.slice(folder.length))
    )
      continue;
    const text = readDocument(workspace, path);
    const parsed = parseData(text, 'jsonc');
    if (!parsed.ok) continue;
    const lineAt = lineLocator(text);
    for (const command of listCommands(valueAt(parsed.value, 'hooks'))) {
      const faults = splitCommands(command.replace(PROJECT, './$1'), 0).map(({ words, directory }) => {
        const argv = words.map((word) => word.text);
        return (
          directory === '' &&
          !/[$~%{*]/.test(argv.slice(0, 2).join()) &&
          findCommandFault(workspace, dirname(folder), argv)
        );
      });
      const fault = faults.find(Boolean);
      if (!fault) continue;
      const written = JSON.stringify(command).slice(1, -1);
      const line = lineAt(Math.max(0, text.indexOf(written)));
      yield {
        path,
        line,
        ...spanOf(workspace, path, line, written),
        severity: GUARD.test(command) ? 'note' : 'error',
        subject: `hook ${fault}`,
        data: { written: command },
        message: `This hook cannot run: ${fault}.`,
        remedy: 'Correct the command, or remove the hook.',
      };
    }
  }
}

/** A hook that has a directory of its own is left out. */
function listCommands(value: unknown, depth = 0): string[] {
  if (depth > 6 || typeof value !== 'object' || value === null) return [];
  if (isRecord(value) && (value.cwd ?? '.') !== '.') return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    typeof inner === 'string' && (key === 'command' || key === 'bash') ? [inner] : listCommands(inner, depth + 1),
  );
}
