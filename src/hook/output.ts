// What a command prints, where that can be told without running it. Pipes and `$(...)` make arguments of it.
import { findCheckout } from '../tree/checkout.js';
import { isIgnored } from '../tree/gitignore.js';
import { basename } from '../tree/paths.js';
import { type CommandLine, textsOf } from './arguments.js';
import { UNKNOWN } from './intent.js';
import { listBelow, listFiles } from './listing.js';
import { locate, type Output, type Surroundings } from './shell-words.js';

/** These print some of the lines that they are given. */
const FILTERS = ['cat', 'sort', 'uniq', 'head', 'tail', 'tac', 'tee'];
/** A pattern that means the same to grep and to JavaScript, and cannot take long to match. */
const PLAIN_PATTERN = /^\^?(?:[\w./ -]|\\\.)+\$?$/;

export function outputOf(program: string, call: CommandLine, stdin: Output, around: Surroundings): string[] {
  const { view, cwds } = around;
  const { verbs, options, args } = call;
  const operands = args.filter(({ option }) => option === undefined).map(({ text }) => text);
  const has = (...names: string[]) => names.some((name) => options.has(name));
  const valuesOf = (...names: string[]) =>
    args.flatMap(({ option = '', text }) => (names.includes(option) ? text : []));
  const isUntracked = (path: string) => {
    const root = findCheckout(view, cwds[0] ?? '/')?.root;
    return root !== undefined && isIgnored(view, root, path);
  };
  const files = args.filter(({ role, option }) => role === 'read' && option === undefined).map(({ text }) => text);
  const name = [program, ...verbs].join(' ');
  if (args.some(({ role }) => role === 'directory')) return [UNKNOWN];
  if (FILTERS.includes(name) && files.length === 0) return stdin();
  switch (name) {
    case 'echo':
      return [operands.join(' ').replace(/\\n/g, '\n')];
    case 'printf': {
      const [format = '', ...values] = operands.map((text) => text.replace(/\\[n0]/g, '\n'));
      if (/%(?!s)|%s.*%/s.test(format)) return [UNKNOWN];
      return (values.length > 0 ? values : ['']).map((value) => format.replace('%s', () => value));
    }
    case 'pwd':
      return cwds;
    case 'mktemp':
      return operands.length === 0 ? ['/tmp/tmp.0'] : [UNKNOWN];
    case 'date':
    case 'seq':
      return operands.some((text) => /[^-+%\w:]/.test(text)) ? [UNKNOWN] : ['0'];
    case 'realpath':
      return operands.flatMap((path) => locate(path, around));
    case 'git rev-parse':
      return has('--show-toplevel') ? cwds.map((cwd) => findCheckout(view, cwd)?.root ?? cwd) : [UNKNOWN];
    case 'ls': {
      const listed = listBelow(operands, around, ({ path, depth, isDir }) => ({
        isListed: depth === 0 ? !isDir || has('-d') : has('-a', '-A') || !/\/\.[^/]*$/.test(path),
        isEntered: depth === 0 && !has('-d'),
      }));
      return listed.map((path) => (operands.includes(path) ? path : path.replace(/.*\//, '')));
    }
    case 'git ls-files': {
      const [patterns, roots] = [true, false].map((is) => operands.filter((one) => /[*?[]/.test(one) === is));
      const below = (from: string[], names: string[]) => listFiles(from, names, around, isUntracked);
      return [
        ...(patterns?.length ? below([], patterns) : []),
        ...(roots?.length || operands.length === 0 ? below(roots ?? [], []) : []),
      ].map((path) => path.replace(/^\.\//, ''));
    }
    case 'fd':
    case 'fdfind': {
      const patterns = valuesOf('-e', '--extension').map((ending) => `*.${ending}`);
      const [pattern = '', ...roots] = operands;
      const files = listFiles(roots, patterns, around, has('-I', '-u') ? undefined : isUntracked);
      return files.filter((path) => !PLAIN_PATTERN.test(pattern) || new RegExp(pattern, 'i').test(basename(path)));
    }
    case 'grep':
    case 'rg':
    case 'git grep': {
      if (has('-l', '-L', '--files-with-matches', '--files')) {
        const patterns = valuesOf('--include', '-g', '--glob').filter((one) => !one.startsWith('!'));
        return listFiles(
          has('--files') ? operands : files,
          patterns,
          around,
          name === 'grep' ? undefined : isUntracked,
        );
      }
      const [pattern = ''] = textsOf(call, 'data').filter((text) => !text.startsWith('-'));
      if (files.length > 0 || name === 'git grep' || has('-o', '-r', '-c')) return [UNKNOWN];
      const isPlain = PLAIN_PATTERN.test(pattern) && [...options].every((one) => one === '-v' || one === '-E');
      const lines = stdin().flatMap((text) => text.split('\n'));
      return lines.filter((line) => !isPlain || line.includes(UNKNOWN) || new RegExp(pattern).test(line) !== has('-v'));
    }
    default:
      return [UNKNOWN];
  }
}
