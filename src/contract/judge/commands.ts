import type { Command } from 'unbash';
import { innerCommands, scriptsOf, splitCommand } from '../../hook/launchers.js';
import { isRecord, valueAt } from '../../text/structured.js';
import { unbash } from '../../text/vendor.js';

const MAX_NESTING = 4;

/** The words of every simple command in a script. Text that is only quoted, echoed or commented out is none. */
function simpleCommands(script: string, depth = 0): string[][] {
  const found: string[][] = [];
  const pending: unknown[] = [parseOrNull(script)];
  for (const node of pending) {
    if (Array.isArray(node)) pending.push(...node);
    if (!isRecord(node)) continue;
    if (node.type === 'Command') {
      const { name, prefix, suffix } = node as unknown as Command;
      const words = [name, ...suffix].flatMap((item) => (item?.type === 'Word' ? item.value : []));
      const fed = [...prefix, ...suffix].flatMap((item) =>
        item.type === 'HereDoc' ? item.body.text : item.type === 'HereString' ? (item.target?.value ?? []) : [],
      );
      found.push(...unwrap(words, fed, depth));
    }
    // A word's parts, which hold `$(...)`, are behind a getter.
    pending.push(
      ...(node.type === 'Word' ? [node.parts] : Object.values(node)),
      valueAt(node, 'script') ? null : node.script,
    );
  }
  return found;
}

function unwrap(words: string[], fed: readonly string[], depth: number): string[][] {
  if (words.length === 0) return [];
  const { program, args } = splitCommand(words);
  const spellings = program === words[0] ? [words] : [words, [program, ...words.slice(1)]];
  if (depth >= MAX_NESTING) return spellings;
  return [
    ...spellings,
    ...(scriptsOf(program, args, () => fed) ?? []).flatMap((script) => simpleCommands(script, depth + 1)),
    ...innerCommands(program, args).flatMap((inner) => unwrap(inner, fed, depth + 1)),
  ];
}

function parseOrNull(script: string): unknown {
  try {
    return unbash().parse(script);
  } catch {
    return null;
  }
}

/** Whether a script runs a command that starts with the words of `command`. */
export function runsCommand(script: string, command: string): boolean {
  const wordsOf = (words: string[]) => words.flatMap((word) => word.split(/\s+/)).filter(Boolean);
  const wanted = wordsOf(simpleCommands(command)[0] ?? [command]);
  return simpleCommands(script)
    .map(wordsOf)
    .some((words) => wanted.every((word, index) => words[index] === word));
}
