import { BriefedError } from '../errors.js';
import type { ToolKind } from '../protocol/controls.js';
import { expandBraces, splitGlobList } from '../text/globs.js';
import { shellWord } from '../text/shell.js';
import { stringsOf, valueAt, valuesUnder } from '../text/structured.js';
import { type Access, hostOf, hostsIn, type Intent, patchedFiles } from './intent.js';
import { shellIntents } from './shell.js';
import { expandGlob, locate, type Surroundings } from './shell-words.js';

const PATH_KEY =
  /^(?:.*(?:path|file|filename|file_name|dir|directory|folder)s?|source|src|destination|dest|dst|target|from|to)$/i;
/** The keys under which a search tool takes the names of the files to look in. */
const GLOB_KEY = /^(?:glob|include|include_pattern)$/;
const READING = /\b(?:read|get|list|search|view|find|show|grep|stat|tree)\b/;
const ERASING = /\b(?:delete|remove|move|rename)\b/;
const WRITING = /\b(?:write|edit|replace|create|update|patch|insert|append|set|put|save|fix|format|apply|download)\b/;

/** What a tool call would do. A tool that is not known, such as one from an MCP server, is judged by its arguments. */
export function toolIntents(tool: string, kind: ToolKind | undefined, input: unknown, around: Surroundings): Intent[] {
  const required = (found: string[], what: string) => {
    if (found.length === 0) throw new BriefedError('invalid-hook-input', `the input of ${tool} names no ${what}`);
    return found;
  };
  const files = (access: Access, paths: string[]): Intent[] =>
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
    case 'editor':
      return files(valueAt(input, 'command') === 'view' ? 'read' : 'write', required(paths, 'file'));
    case 'read': {
      const named = [...paths, ...searchedFiles(valuesUnder(input, GLOB_KEY), paths)];
      return files('read', [...named, ...named.flatMap((path) => expandGlob(path, around))]);
    }
    case 'write':
    case 'patch': {
      // Copilot CLI reports a patch as `Edit` to a hook that was written for Claude Code.
      const isPatch = kind === 'patch' || paths.length === 0;
      return files('write', required(isPatch ? patchedFiles(valuesUnder({ input }, /./).join('\n')) : paths, 'file'));
    }
    case 'shell': {
      const sockets = valuesUnder(valueAt(input, 'ws'), /^url$/);
      return [...connections(sockets), ...(sockets.length > 0 ? commands : required(commands, 'command')).flatMap(run)];
    }
    case 'fetch':
      // Gemini's tool takes its URLs in a sentence.
      return connections([
        ...valuesUnder(input, /^urls?$/),
        ...valuesUnder(input, /^prompt$/).filter((text) => text.includes('://')),
      ]);
    default:
      return [
        ...accessesOf(tool).flatMap((access) => files(access, paths)),
        ...commands.flatMap(run),
        ...connections(valuesUnder(input, /ur[li]s?$|^(?:host|endpoint)$/i)),
      ];
  }
}

/** What a tool that is not known may do to a path, by its name. It is taken to write unless it plainly only reads. */
function accessesOf(tool: string): Access[] {
  const words = tool
    .replace(/^mcp__.*?__/, '')
    .replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, ' ')
    .toLowerCase();
  if (ERASING.test(words)) return ['erase', 'read'];
  return READING.test(words) && !WRITING.test(words) ? ['read'] : ['write', 'read'];
}

/** The files that a search's patterns single out. One that takes every file is the search of a folder. */
function searchedFiles(globs: readonly string[], folders: readonly string[]): string[] {
  return globs
    .flatMap((glob) => splitGlobList(glob).flatMap((one) => expandBraces(one) ?? one))
    .filter((glob) => !glob.startsWith('!') && /\w/.test(glob.replace(/.*\//, '')))
    .flatMap((glob) => [glob.replaceAll('**/', ''), glob.replace(/\*\*\/|\*/g, '')])
    .flatMap((glob) => [glob, ...folders.map((folder) => `${folder}/${glob}`)]);
}

function commandsIn(input: unknown): string[] {
  const command = valueAt(input, 'command') ?? valueAt(input, 'cmd');
  return Array.isArray(command) ? [stringsOf(command).map(shellWord).join(' ')] : stringsOf(command);
}
