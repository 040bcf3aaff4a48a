// Gives each word of a command its role, by the table of programs.
import { basename } from '../tree/paths.js';
import { byWord, type Program, programNamed, type Role } from './program-table.js';

/** The options whose value is plainly text, whatever the program. */
const TEXT_OPTION =
  /^(?:-m|--(?:message|title|body|subject|comment|description|notes?|reason|text|label|grep|regexp?|pattern|(?:exclude|ignore)[\w-]*|query|search|format|prompt|testNamePattern))$/;

/** The options that name where the results go, whatever the program. */
const OUTPUT_OPTION = /^(?:-o|--?(?:out|dest)[\w-]*)$/i;

export interface Argument {
  role: Role;
  text: string;
  /** The option whose value it is. */
  option?: string;
}

export interface CommandLine {
  /** The entry that applies, after its verbs and options. */
  entry: Program;
  verbs: string[];
  /** The options that are given, with bundles such as `-rf` taken apart. */
  options: Set<string>;
  args: Argument[];
  /** The command that it starts, if any. */
  inner: string[];
}

/** The program without its folder, version or Windows ending, as in `npx npm@latest`. */
export function programOf(word: string): string {
  return basename(word).replace(/(?<=.)(?:@[^@]*|\.exe|\.cmd)$/, '');
}

export function readCommandLine([first = '', ...words]: readonly string[]): CommandLine {
  const name = programOf(first);
  const isBundle = name === 'tar' && /^[a-z]+$/i.test(words[0] ?? '');
  return readAs(programNamed(name) ?? { operands: 'any' }, isBundle ? [`-${words[0]}`, ...words.slice(1)] : words);
}

function readAs(base: Program, words: readonly string[]): CommandLine {
  const plain = readWords(base, words);
  const changes = Object.entries(base.when ?? {}).filter(([key]) =>
    key.split(' ').some((one) => plain.options.has(one)),
  );
  return changes.length === 0 ? plain : readWords(Object.assign({}, base, ...changes.map(([, one]) => one)), words);
}

function readWords(entry: Program, words: readonly string[]): CommandLine {
  const found: CommandLine = { entry, verbs: [], options: new Set(), args: [], inner: [] };
  const valued = new Map(
    Object.entries(entry.options ?? {}).flatMap(([role, names]) =>
      names.split(' ').map((name) => [name, role as Role]),
    ),
  );
  let [operands, takesOptions] = [0, true];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    let arg: Argument;
    if (takesOptions && word === '--') {
      takesOptions = false;
      found.options.add(word);
      continue;
    }
    if (takesOptions && (/^-./.test(word) || valued.has(word.replace(/=.*|^[^=]*$/s, '') || '='))) {
      const { option, attached } = splitOption(word, valued, found.options);
      const skipsName = valued.has(`${option}+`);
      const role = valued.get(skipsName ? `${option}+` : option) ?? usualRole(entry, option);
      if (role === undefined) {
        found.args.push(strayOption(entry, word, attached));
        continue;
      }
      if (attached === undefined) at += skipsName ? 2 : 1;
      arg = { role, text: attached ?? words[at] ?? '', option };
    } else {
      const verb = operands === 0 && takesOptions ? byWord(entry.verbs ?? {}, word) : undefined;
      if (verb) {
        const rest = readAs(verb, words.slice(at + 1));
        return { ...rest, verbs: [word, ...rest.verbs], args: [...found.args, ...rest.args] };
      }
      const role = (operands++ === 0 && entry.first) || entry.operands;
      arg = { role: role === 'command' && /^(?:\w+=|-$)/.test(word) ? 'data' : role, text: word };
      takesOptions &&= role !== 'script';
    }
    found.args.push(arg);
    if (arg.role === 'command' || arg.role === 'program')
      return { ...found, inner: [arg.text, ...words.slice(at + 1)] };
  }
  return found;
}

function usualRole({ operands }: Program, option: string): Role | undefined {
  if (operands !== 'any' && operands !== 'name') return undefined;
  return TEXT_OPTION.test(option) ? 'data' : operands === 'name' && OUTPUT_OPTION.test(option) ? 'any' : undefined;
}

/** In a bundle, the first letter that takes a value ends it. */
function splitOption(
  word: string,
  valued: ReadonlyMap<string, Role>,
  given: Set<string>,
): { option: string; attached: string | undefined } {
  const [, option = word, attached] = /^([^=]*)=(.*)$/s.exec(word) ?? [];
  if (/^-[^-]/.test(word) && (option.length === 2 || !valued.has(option))) {
    const [letters = ''] = /^[a-z\d]*/i.exec(word.slice(1)) ?? [];
    for (const [index, letter] of [...letters].entries()) {
      given.add(`-${letter}`);
      if (valued.has(`-${letter}`)) return { option: `-${letter}`, attached: word.slice(index + 2) || undefined };
    }
  }
  given.add(option);
  return { option, attached };
}

/** An option that the table does not list may still carry a path, as `--from=x` does. */
function strayOption({ operands }: Program, word: string, attached: string | undefined): Argument {
  if (operands === 'any' || operands === 'name') return { role: operands, text: word };
  const isHarmless = attached === undefined || operands === 'data';
  return { role: isHarmless ? 'data' : operands === 'read' ? 'read' : 'any', text: attached ?? word, option: word };
}

export function textsOf({ args }: CommandLine, ...roles: Role[]): string[] {
  return args.filter(({ role }) => roles.includes(role)).map(({ text }) => text);
}
