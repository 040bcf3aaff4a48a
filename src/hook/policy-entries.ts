// The entries of a policy, as people write them. Each comes to mean what it says, or is refused with the way to say it.
import { expandBraces } from '../text/globs.js';

/** Ends the reading of the policy. It is given what the user should write. */
type Refuse = (advice: string) => never;

const HOME = /^(?:\$HOME|\$\{HOME\}|%USERPROFILE%|~)(?=\/|$)/;
const PROJECT = /^\$\{?(?:PWD|(?:CLAUDE|GEMINI)_PROJECT_DIR)\}?(?=\/)/;

/** Without the quotes of a word processor, or the tool's name that a client's own permission rules put around it. */
function unwrap(entry: string, tools?: RegExp): string {
  const text = entry.trim().replace(/^[“”„‘’«`](.*)[“”‘’»`]$/s, '$1');
  const [, tool = '', inner = ''] = /^(\w+)\((.*)\)$/s.exec(text) ?? [];
  return tools?.test(tool) ? inner.trim() : text;
}

/** The patterns that one entry of `deny_write` or `deny_read` stands for. */
export function readPathEntry(entry: string, refuse: Refuse): string[] {
  const [, sign = '', written = ''] = /^(!?)(.*)$/s.exec(unwrap(entry, /^(?:edit|write|read)$/i)) ?? [];
  if (/^\^|\$$|^#/.test(written)) refuse('give a pattern as in .gitignore, such as deploy/**');
  const path = written
    .replace(/\\(?![[\]{}#!, ])/g, '/')
    .replace(HOME, '~')
    .replace(PROJECT, '.')
    .replace(/^[a-z]:\//i, '/$&')
    .replace(/\/(?:\.?\/)+/g, '/');
  if (/\$\{?[A-Z_]{2}|%\w+%|^~[^/$]+\//.test(path))
    refuse('spell the path out, or start it with ~/ for the home directory');
  if (/(?:^|\/)\.\.(?:\/|$)/.test(path)) refuse('give the path without "..", from the root or as an absolute one');
  const patterns = expandBraces(path) ?? refuse('give fewer alternatives in braces');
  if (patterns.some((one) => /(?<!\\),/.test(one))) refuse('give one pattern in each entry');
  return patterns.flatMap((one) => {
    const pattern = /^[.~]?\/?$/.test(one) ? `${one.replace(/\/$/, '')}/**` : one;
    // In .gitignore a leading slash stands for the root, and elsewhere for the top of the disk. Both count.
    return pattern.startsWith('/') ? [sign + pattern, `${sign}.${pattern}`] : [sign + pattern];
  });
}

/** The words of one entry of `commands.deny`. */
export function readCommandEntry(entry: string, home: string, refuse: Refuse): string[] {
  const text = unwrap(entry, /^(?:bash|shell|run_shell_command|ShellTool)$/i)
    .replace(/^\$ /, '')
    .replace(/(?::|\s+)\*$/, '')
    .replace(/(?<=\s)[–—](?=\w)/g, '--');
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? refuse('name a program, as in "git push"');
  const bare = text.replace(/"[^"]*"|'[^']*'/g, '');
  if (/^\^|\\[sbw]|\.[*+]|[()]/.test(bare))
    refuse('give the words of the command, as in "git push", with * for any text');
  if (/[|&;<>]|,\s/.test(bare)) refuse('give one command in each entry, without pipes or redirects');
  if (/^\w+=/.test(bare)) refuse('start with the program, without variables before it');
  return words.map((word) =>
    word
      .replace(/"([^"]*)"|'([^']*)'/g, '$1$2')
      .replace(HOME, () => home)
      .replace(/(?<=.)\/$/, ''),
  );
}

/** One entry of `tools.deny`. The name of an MCP server alone stands for all its tools. */
export function readToolEntry(entry: string, refuse: Refuse): string {
  const name = unwrap(entry).replace(/\(\*?\)$/, '');
  if (!/^[\w.:*-]+$/.test(name) || name.includes('.*'))
    refuse('give one name, with * for any text; a command belongs in commands.deny and a file in paths');
  return /^mcp__(?:(?!__)[^*])+$/.test(name) ? `${name}__*` : name;
}
