// Walks a shell script, in every branch, and carries the text that goes through its pipes.
import type { Assignment, Command, Redirect, Redirection, Word } from 'unbash';
import { BriefedError } from '../errors.js';
import { once } from '../memo.js';
import { isRecord } from '../text/structured.js';
import { unbash } from '../text/vendor.js';
import { hostOf, type Intent, UNKNOWN } from './intent.js';
import { runCommand, type ShellWalk } from './run.js';
import { assign, expandWord, locate, type Output, type Surroundings, tooComplex, UNTOLD } from './shell-words.js';

const MAX_COMMAND_LENGTH = 1024 * 1024;
const UNSET_VARIABLE = `\${BRIEFED_UNKNOWN}`;

/** What a shell command shows that it would do. What the programs do inside is not seen. */
export function shellIntents(command: string, around: Surroundings): Intent[] {
  if (command.length > MAX_COMMAND_LENGTH) throw tooComplex('characters');
  const found: Intent[] = [];
  runScript(command, UNTOLD, { around, depth: 0, isGuess: false, found, runScript });
  return found;
}

function runScript(text: string, input: Output, run: ShellWalk): Output {
  const { around, found } = run;
  // The parser works out some fields when they are first read. Its JSON form has them all.
  const script: unknown = JSON.parse(JSON.stringify(unbash().parse(text.replaceAll(UNKNOWN, UNSET_VARIABLE))));
  const visit = (node: unknown, stdin: Output): Output[] => {
    if (Array.isArray(node)) return node.flatMap((one) => visit(one, stdin));
    if (!isRecord(node)) return [];
    const [error] = Array.isArray(node.errors) ? node.errors : [];
    if (error && !run.isGuess)
      throw new BriefedError('invalid-command', `the command cannot be parsed: ${error.message}`);
    switch (node.type) {
      case 'Pipeline':
        return [(node.commands as unknown[]).reduce<Output>((before, one) => join(visit(one, before)), stdin)];
      case 'CommandExpansion':
        around.outputs.set(node, join(visit(node.script, stdin)));
        return [];
      case 'Redirected':
        visit(node.redirects, stdin);
        return visit(node.command, inputOf(node.redirects as Redirection[], around) ?? stdin);
      case 'For':
      case 'Select': {
        const { name, wordlist } = node as unknown as { name: Word; wordlist?: Word[] };
        visit(wordlist, stdin);
        assign(name.value, wordlist?.flatMap((word) => expandWord(word, around)) ?? [UNKNOWN], around);
        return visit(node.body, stdin);
      }
    }
    if (node.type === 'AndOr' && !(node.operators as string[]).includes('||'))
      return visitChain(node.commands as Command[], stdin);
    const outputs = visit(Object.values(node), stdin);
    if (node.type === 'Assignment') record(node as unknown as Assignment, around);
    if (node.type === 'Redirect') found.push(...redirectIntents(node as unknown as Redirect, around));
    return node.type === 'Command' ? runWords(node as unknown as Command, stdin, run) : outputs;
  };
  // In `cd dir && command`, the command runs in that directory or not at all.
  const visitChain = (commands: readonly Command[], stdin: Output): Output[] => {
    const everywhere = new Set(around.cwds);
    const outputs = commands.flatMap((command) => {
      const before = { ...around };
      const output = visit(command, stdin);
      const [dir, ...more] = command.type === 'Command' && command.name?.value === 'cd' ? command.suffix : [];
      const isPlain = dir?.type === 'Word' && more.length === 0 && !dir.value.startsWith('-');
      const entered = isPlain ? expandWord(dir, before).flatMap((one) => locate(one, before)) : [];
      for (const cwd of around.cwds) everywhere.add(cwd);
      if (entered.length > 0 && !entered.some((one) => one.includes(UNKNOWN))) around.cwds = entered;
      return isPlain ? [] : output;
    });
    around.cwds = [...everywhere];
    return outputs;
  };
  return join(visit(script, input));
}

function join(outputs: readonly Output[]): Output {
  return outputs.length === 0 ? UNTOLD : once(() => outputs.flatMap((output) => output()));
}

function record({ name, value, append, index }: Assignment, around: Surroundings): void {
  assign(name, value.type === 'Word' && !append && !index ? expandWord(value, around) : [UNKNOWN], around);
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

/** The standard input that a command's own line gives it, if it gives one. */
function inputOf(items: readonly Command['suffix'][number][], around: Surroundings): Output | undefined {
  const texts = items.flatMap((item) => {
    if (item.type === 'HereDoc') return [item.body.text];
    if (item.type === 'HereString') return item.target ? expandWord(item.target, around) : [];
    return item.type === 'Redirect' && item.operator === '<' ? [UNKNOWN] : [];
  });
  return texts.length > 0 ? () => texts : undefined;
}

function runWords({ name, prefix, suffix }: Command, stdin: Output, run: ShellWalk): Output[] {
  if (!name) return [];
  const { around } = run;
  const args = suffix.flatMap((item) => {
    if (item.type === 'Assignment' && item.value.type === 'Word') return `${item.name}=${item.value.value}`;
    return item.type === 'Word' ? expandWord(item, around) : [];
  });
  const input = inputOf([...prefix, ...suffix], around) ?? stdin;
  // A name with several values is either several programs or, once split, one program and its arguments.
  const names = expandWord(name, around);
  const readings = names.length > 1 ? [names, ...names.map((one) => [one])] : [names];
  return readings.map((start) => runCommand([...start, ...args], input, run));
}
