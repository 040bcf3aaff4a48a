// What one simple command would do, with all the commands that it starts or may start.
import { once } from '../memo.js';
import { type CommandLine, programOf, readCommandLine, textsOf } from './arguments.js';
import { listFindCommands, listFound } from './find.js';
import { findSpelled } from './inline-code.js';
import { type Intent, UNKNOWN } from './intent.js';
import { isOption, scriptsOf, splitCommand } from './launchers.js';
import { outputOf } from './output.js';
import { programNamed } from './program-table.js';
import { codeOf, programIntents } from './programs.js';
import { assign, locate, type Output, type Surroundings, tooComplex, UNTOLD } from './shell-words.js';

/** How deep `sh -c`, `eval`, `env` and their like may nest. */
const MAX_NESTING = 16;
const MAX_DIRECTORIES = 256;

export interface ShellWalk {
  around: Surroundings;
  depth: number;
  /** The words may be no command at all, so only what is plain in them counts. */
  isGuess: boolean;
  found: Intent[];
  runScript(script: string, stdin: Output, run: ShellWalk): Output;
}

export function runCommand(words: readonly string[], stdin: Output, outer: ShellWalk): Output {
  if (outer.depth > MAX_NESTING) throw tooComplex('nested commands');
  if (words.length === 0) return UNTOLD;
  const run = { ...outer, depth: outer.depth + 1 };
  const { program, args } = splitCommand(words);
  const { around, found } = run;
  found.push({ kind: 'run', words });
  if (changeSurroundings(program, args, stdin, around)) return UNTOLD;

  const scripts = scriptsOf(program, args, stdin);
  if (scripts) {
    const given = args.filter((arg) => !isOption(arg)).slice(1);
    if (given.length > 0) for (const name of '0123456789@*') assign(name, given, around);
    for (const script of scripts) run.runScript(script, UNTOLD, run);
    return UNTOLD;
  }
  if (program === 'find') return runFind(args, run);

  const call = readCommandLine([program, ...args]);
  const dirs = textsOf(call, 'directory');
  const cwds = dirs.reduce((from, dir) => locate(dir, { ...around, cwds: from }), around.cwds);
  const inside = dirs.length > 0 ? { ...run, around: { ...around, cwds } } : run;
  if (!run.isGuess || programNamed(program)) add(programIntents(call, stdin, inside.around), found);
  if (!run.isGuess) guessCommands(call, stdin, inside);
  runScripts(call, inside);
  if (call.inner.length > 0 && (call.entry.input === 'arguments' || isFd(program))) {
    const given = isFd(program) ? outputOf(program, call, stdin, around) : call.options.has('-a') ? [UNKNOWN] : stdin();
    const [placeholder = '{}'] = textsOf(call, 'placeholder');
    const hasPlace = call.inner.some((word) => word.includes(placeholder));
    const values = given.flatMap((text) => text.split(/\s+/).filter(Boolean));
    runWith(hasPlace ? call.inner : [...call.inner, placeholder], placeholder, values, inside);
    return UNTOLD;
  }
  if (call.inner.length > 0 && call.inner[0] !== '-') return runCommand(call.inner, stdin, inside);
  const before = { ...around };
  return once(() => outputOf(program, call, stdin, before));
}

const isFd = (program: string) => program === 'fd' || program === 'fdfind';

function add(intents: readonly Intent[], found: Intent[]): void {
  for (const intent of intents) found.push(intent);
}

/** Follows the shell's own commands that change the directory or set a variable. */
function changeSurroundings(program: string, args: readonly string[], stdin: Output, around: Surroundings): boolean {
  const operands = args.filter((arg) => !isOption(arg));
  if (/^(?:cd|pushd|popd)$/.test(program)) {
    const goesBack = program === 'popd' || operands[0] === '-';
    const entered = (operands.length > 0 ? operands : [around.home]).flatMap((dir) => locate(dir, around));
    for (const dir of around.cwds) around.visited.add(dir);
    around.cwds = [...new Set([...around.cwds, ...(goesBack ? around.visited : entered)])];
    if (around.cwds.length > MAX_DIRECTORIES) throw tooComplex('changes of directory');
    return true;
  }
  if (!/^(?:read|mapfile|readarray)$/.test(program) && !(program === 'printf' && args[0] === '-v')) return false;
  const names = operands.filter(Boolean);
  const values = program === 'read' && names.length === 1 ? stdin().flatMap((text) => text.split('\n')) : [UNKNOWN];
  for (const name of names) assign(name, values, around);
  return true;
}

function runFind(args: readonly string[], run: ShellWalk): Output {
  const around = { ...run.around };
  const files = once(() => listFound(args, around));
  for (const command of listFindCommands(args)) runWith(command, '{}', files(), run);
  if (args.includes('-delete')) runWith(['rmdir', '--', '{}'], '{}', files(), run);
  return args.some((arg) => /^-(?:exec|printf)/.test(arg)) ? UNTOLD : files;
}

/** Runs a command with each value in place of the placeholder. */
function runWith(words: readonly string[], placeholder: string, values: readonly string[], run: ShellWalk): void {
  const isEmbedded = words.some((word) => word !== placeholder && word.includes(placeholder));
  const commands =
    isEmbedded && values.length > 0
      ? values.map((value) => words.map((word) => word.replaceAll(placeholder, () => value)))
      : [words.flatMap((word) => (word === placeholder ? values : word))];
  for (const command of commands) runCommand(command, UNTOLD, run);
}

/** Operands are joined into one script, as `ssh` and `watch` join them. */
function runScripts({ args }: CommandLine, run: ShellWalk): void {
  const scripts = args.filter(({ role }) => role === 'script');
  const joined = scripts.flatMap(({ option, text }) => (option ? [] : text)).join(' ');
  for (const script of [joined, ...scripts.flatMap(({ option, text }) => (option ? text : []))])
    if (script !== '') run.runScript(script, UNTOLD, run);
}

/** Any program may start another. So the words that are not plainly data are tried as a command, and as scripts. */
function guessCommands(call: CommandLine, stdin: Output, run: ShellWalk): void {
  const isOpen = ({ role }: CommandLine['args'][number]) => role === 'any' || role === 'name';
  const given = call.args.flatMap((arg) => (isOpen(arg) ? arg.text : []));
  const guess: ShellWalk = {
    ...run,
    isGuess: true,
    found: [],
    around: { ...run.around, variables: new Map(run.around.variables) },
  };
  for (const words of [given, findSpelled(codeOf(call, stdin)).commandWords]) {
    if (words.length > 0) run.found.push({ kind: 'run', words, startsAnywhere: true });
    const start = words.findIndex(
      (word) => word === 'find' || (programNamed(programOf(word))?.operands ?? 'data') !== 'data',
    );
    if (start >= 0) runCommand(words.slice(start), stdin, guess);
    for (const word of words.filter((one) => /[\s>]/.test(one)))
      run.runScript(word.replace(/^[\w.-]+=!?/, ''), UNTOLD, guess);
  }
  add(guess.found.filter(isPlain), run.found);
}

function isPlain(intent: Intent): boolean {
  if (intent.kind === 'run') return !intent.words.some((word) => word.includes(UNKNOWN));
  return intent.kind === 'connect' ? /^[^\0]*\.[^\0]*$/.test(intent.host) : !intent.path.includes(UNKNOWN);
}
