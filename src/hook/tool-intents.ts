import { BriefedError } from '../errors.js';
import type { ToolKind } from '../protocol/controls.js';
import { shellWord } from '../text/shell.js';
import { isRecord, stringsOf, valueAt } from '../text/structured.js';
import { hostOf, hostsIn, type Intent, patchedFiles } from './intent.js';
import { shellIntents } from './shell.js';
import { expandGlob, locate, type Surroundings } from './shell-words.js';

const PATH_KEY = /^(?:.*(?:path|file|filename|dir|directory)s?|include|source|destination)$/i;
const READING_NAME = /(?:^|[_-])(?:read|get|list|search|view|find|show)(?:[_-]|$)/i;

/** What a tool call would do. A tool that is not known, such as one from an MCP server, is judged by its arguments. */
export function toolIntents(tool: string, kind: ToolKind | undefined, input: unknown, around: Surroundings): Intent[] {
  const required = (found: string[], what: string) => {
    if (found.length === 0) throw new BriefedError('invalid-hook-input', `the input of ${tool} names no ${what}`);
    return found;
  };
  const files = (access: 'read' | 'write', paths: string[]): Intent[] =>
    paths
      .flatMap((path) => locate(path.replace(/^~(?=\/)/, around.home), around))
      .map((path) => ({ kind: access, path }));
  const connections = (texts: string[]): Intent[] =>
    texts
      .flatMap((text) => (/^[\w.-]+(?::\d+)?(?:\/\S*)?$/.test(text) ? hostOf(text.split('/')[0] ?? '') : hostsIn(text)))
      .map((host) => ({ kind: 'connect', host }));
  const paths = valuesUnder(input, PATH_KEY);
  const commands = commandsIn(input);
  const [workdir = '.'] = valuesUnder(input, /^(?:dir_path|workdir|cwd)$/);
  const run = (command: string) => shellIntents(command, { ...around, cwds: locate(workdir, around) });

  switch (kind) {
    case 'inert':
      return [];
    case 'write':
      return files('write', required(paths, 'file'));
    case 'read':
      return files('read', [...paths, ...paths.flatMap((path) => expandGlob(path, around))]);
    case 'patch':
      return files('write', required(patchedFiles(valuesUnder({ input }, /./).join('\n')), 'file'));
    case 'shell':
      return required(commands, 'command').flatMap(run);
    case 'fetch':
      // Gemini's tool takes its URLs in a sentence.
      return connections([
        ...valuesUnder(input, /^urls?$/),
        ...valuesUnder(input, /^prompt$/).filter((text) => text.includes('://')),
      ]);
    default:
      return [
        ...files(READING_NAME.test(tool) ? 'read' : 'write', paths),
        ...commands.flatMap(run),
        ...connections(valuesUnder(input, /ur[li]s?$|^(?:host|endpoint)$/i)),
      ];
  }
}

function commandsIn(input: unknown): string[] {
  const command = valueAt(input, 'command') ?? valueAt(input, 'cmd');
  return Array.isArray(command) ? [stringsOf(command).map(shellWord).join(' ')] : stringsOf(command);
}

/** The strings at any depth whose key matches. */
function valuesUnder(value: unknown, wanted: RegExp, key = ''): string[] {
  if (typeof value === 'string') return wanted.test(key) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => valuesUnder(item, wanted, key));
  return isRecord(value) ? Object.entries(value).flatMap(([name, item]) => valuesUnder(item, wanted, name)) : [];
}
