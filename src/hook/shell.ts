import type { Assignment, Command, Redirect, Word } from 'unbash';
import { BriefedError } from '../errors.js';
import { isRecord } from '../text/structured.js';
import { unbash } from '../text/vendor.js';
import { hostOf, type Intent, UNKNOWN } from './intent.js';
import { innerCommands, isOption, scriptsOf, splitCommand } from './launchers.js';
import { programIntents } from './programs.js';
import { expandWord, locate, MAX_EXPANSIONS, type Surroundings, tooComplex } from './shell-words.js';

const MAX_COMMAND_LENGTH = 1024 * 1024;
/** How deep `sh -c`, `eval`, `env` and their like may nest. */
const MAX_NESTING = 16;
const MAX_DIRECTORIES = 256;

/** What a shell command shows that it would do, in every branch. What the programs do inside is not seen. */
export function shellIntents(command: string, around: Surroundings, depth = 0): Intent[] {
  if (command.length > MAX_COMMAND_LENGTH) throw tooComplex('characters');
  // The parser works out some fields when they are first read. Its JSON form has them all.
  const script: unknown = JSON.parse(JSON.stringify(unbash().parse(command)));
  const found: Intent[][] = [];
  const visit = (node: unknown): void => {
    if (Array.isArray(node)) node.forEach(visit);
    if (!isRecord(node)) return;
    const [error] = Array.isArray(node.errors) ? node.errors : [];
    if (error) throw new BriefedError('invalid-command', `the command cannot be parsed: ${error.message}`);
    if (node.type === 'For' || node.type === 'Select') {
      const { name, wordlist } = node as unknown as { name: Word; wordlist?: Word[] };
      assign(name.value, wordlist?.flatMap((word) => expandWord(word, around)) ?? [UNKNOWN], around);
    }
    if (node.type === 'AndOr' && !(node.operators as string[]).includes('||')) visitChain(node.commands as Command[]);
    else Object.values(node).forEach(visit);
    if (node.type === 'Assignment') record(node as unknown as Assignment, around);
    if (node.type === 'Redirect') found.push(redirectIntents(node as unknown as Redirect, around));
    if (node.type === 'Command') found.push(commandIntents(node as unknown as Command, around, depth));
  };
  // In `cd dir && command`, the command runs in that directory or not at all.
  const visitChain = (commands: readonly Command[]): void => {
    const everywhere = new Set(around.cwds);
    for (const command of commands) {
      const [dir, ...more] = command.type === 'Command' && command.name?.value === 'cd' ? command.suffix : [];
      const isPlain = dir?.type === 'Word' && more.length === 0 && !dir.value.startsWith('-');
      const entered = isPlain ? expandWord(dir, around).flatMap((one) => locate(one, around)) : [];
      visit(command);
      for (const cwd of around.cwds) everywhere.add(cwd);
      if (entered.length > 0 && !entered.some((one) => one.includes(UNKNOWN))) around.cwds = entered;
    }
    around.cwds = [...everywhere];
  };
  visit(script);
  return found.flat();
}

function record({ name, value, append, index }: Assignment, around: Surroundings): void {
  assign(name, value.type === 'Word' && !append && !index ? expandWord(value, around) : [UNKNOWN], around);
}

function assign(name: string, values: string[], { variables }: Surroundings): void {
  const all = [...new Set([...(variables.get(name) ?? []), ...values])];
  if (all.length > MAX_EXPANSIONS) throw tooComplex('expansions');
  variables.set(name, all);
}

function redirectIntents({ operator, target }: Redirect, around: Surroundings): Intent[] {
  if (!target || (operator.endsWith('&') && /^(?:\d+-?|-)$/.test(target.value))) return [];
  return expandWord(target, around).flatMap((written): Intent[] => {
    const host = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(written)?.[1];
    if (host !== undefined) return [{ kind: 'connect', host: hostOf(host) }];
    const kinds = [
      ...(operator.includes('<') ? ['read' as const] : []),
      ...(operator.includes('>') ? ['write' as const] : []),
    ];
    return locate(written, around).flatMap((path) => kinds.map((kind) => ({ kind, path })));
  });
}

function commandIntents({ name, prefix, suffix }: Command, around: Surroundings, depth: number): Intent[] {
  if (!name) return [];
  const args = suffix.flatMap((item) => (item.type === 'Word' ? expandWord(item, around) : []));
  const fed = [...prefix, ...suffix].flatMap((item) => {
    if (item.type === 'HereDoc') return [item.body.text];
    return item.type === 'HereString' && item.target ? expandWord(item.target, around) : [];
  });
  // A name with several values is either several programs or, once split, one program and its arguments.
  const names = expandWord(name, around);
  const readings = names.length > 1 ? [names, ...names.map((one) => [one])] : [names];
  return readings.flatMap((start) => runIntents([...start, ...args], fed, around, depth));
}

/** `fed` is the text that the command's own line gives it on stdin. */
function runIntents(words: string[], fed: string[], around: Surroundings, depth: number): Intent[] {
  if (depth > MAX_NESTING) throw tooComplex('nested commands');
  if (words.length === 0) return [];
  const { program, args } = splitCommand(words);
  const operands = args.filter((arg) => !isOption(arg));
  const own: Intent = { kind: 'run', words };

  if (program === 'cd' || program === 'pushd') {
    const entered = (operands.length > 0 ? operands : [around.home]).flatMap((dir) => locate(dir, around));
    around.cwds = [...new Set([...around.cwds, ...entered])];
    if (around.cwds.length > MAX_DIRECTORIES) throw tooComplex('changes of directory');
    return [own];
  }
  if (/^(?:read|mapfile|readarray)$/.test(program) || (program === 'printf' && args[0] === '-v')) {
    for (const variable of operands) assign(variable, [UNKNOWN], around);
    return [own];
  }
  const scripts = scriptsOf(program, args, fed);
  if (scripts) {
    const parsed = (script: string) => shellIntents(script.replaceAll(UNKNOWN, '$BRIEFED_UNKNOWN'), around, depth + 1);
    return [own, ...scripts.flatMap(parsed)];
  }
  const inner = innerCommands(program, args).flatMap((command) => runIntents(command, fed, around, depth + 1));
  return [own, ...programIntents(program, args, fed, around), ...inner];
}
