// Which script, target, recipe or task a command asks for.
import type { Word } from './shell.js';

export type Runner = 'script' | 'make' | 'just' | 'task' | 'mise' | 'rake';

export const TASK_NOUNS: Record<Runner, string> = {
  script: 'script',
  make: 'target',
  just: 'recipe',
  task: 'task',
  mise: 'task',
  rake: 'task',
};

export interface Invocation {
  runner: Runner;
  name: Word;
  /** False where the name could as well be a program that a dependency installs. */
  isCertain: boolean;
  /** The directory that an option names. */
  directory?: string;
  /** The workspace package that an option names. */
  workspace?: Word;
  /** True when it runs in every package that has the script. */
  isRecursive?: boolean;
}

/** What npm, pnpm, yarn or bun does by itself, without a script. */
const BUILT_IN = new Set(
  `access add approve-builds audit autoclean bin cache cat-file catalog check ci clean completion config constraints create
  dedupe deploy dlx doctor env exec explain fetch generate-lock-entry global help i ignored-builds import info init install
  install-test it licenses link list ll ln login logout ls node npm outdated owner pack patch patch-commit patch-remove plugin
  pm policies prune publish rb rebuild remove repl rm root search self-update server set setup stage store tag team un
  uninstall unlink unplug up update upgrade upgrade-interactive version versions view whoami why workspaces x`.split(
    /\s+/,
  ),
);
const DIRECTORY_OPTION = /^(?:-C|--(?:prefix|cwd|dir|directory))$/;
const WORKSPACE_OPTION = /^(?:-F|--filter|--workspace)$/;
const NAME = /^\w[\w:./@+-]*(?<![:.])$/;

export function readInvocations(words: readonly Word[]): Invocation[] {
  const program = words[0];
  const args = () => words.slice(1).flatMap(splitOption);
  switch (program?.text) {
    case 'npm':
    case 'pnpm':
    case 'yarn':
    case 'bun':
      return readScript(program.text, args()).filter(isNamed);
    case 'make':
    case 'gmake':
      return readTargets(args()).filter(isNamed);
    case 'just':
      return args()
        .slice(0, 1)
        .map((name) => ({ runner: 'just' as const, name, isCertain: true }))
        .filter(isNamed);
    case 'task':
    case 'go-task':
      return readTask('task', args());
    case 'mise':
      return /^(?:run|r)$/.test(words[1]?.text ?? '') ? readTask('mise', args().slice(1)) : [];
    case 'rake':
    case 'bin/rake':
    case './bin/rake':
      return readTask('rake', args());
    case 'bundle':
      return words[1]?.text === 'exec' ? readInvocations(words.slice(2)) : [];
    default:
      return [];
  }
}

function isNamed({ name }: Invocation): boolean {
  return NAME.test(name.text);
}

function splitOption(word: Word): Word[] {
  if (!word.text.includes('=')) return [word];
  const [, option, quote = '', value] = /^(--[\w-]+)=(["']?)(.*)\2$/.exec(word.text) ?? [];
  if (option === undefined || value === undefined) return [word];
  if (!DIRECTORY_OPTION.test(option) && !WORKSPACE_OPTION.test(option)) return [word];
  return [
    { text: option, index: word.index },
    { text: value, index: word.index + option.length + 1 + quote.length },
  ];
}

function readScript(manager: string, args: readonly Word[]): Invocation[] {
  const found: Omit<Invocation, 'name'> = { runner: 'script', isCertain: false };
  let name: Word | undefined;
  let saysRun = false;
  // Only npm reads its own options after the script's name.
  for (let at = 0; at < args.length && args[at]?.text !== '--' && (!name || manager === 'npm'); at++) {
    const word = args[at] as Word;
    const { text } = word;
    if (DIRECTORY_OPTION.test(text)) found.directory = args[++at]?.text;
    else if (WORKSPACE_OPTION.test(text) || text === (manager === 'npm' ? '-w' : 'workspace'))
      found.workspace = args[++at];
    else if (/^(?:-r|--recursive|-ws|--workspaces)$/.test(text)) found.isRecursive = true;
    else if (text === '--if-present') return [];
    else if (text.startsWith('-')) {
      if (!name && !/^(?:-[sw]|--(?:silent|parallel|stream|workspace-root|bun))$/.test(text)) return [];
    } else if (!name && !saysRun && /^run(?:-script)?$/.test(text)) saysRun = true;
    else name ??= word;
  }
  if (!name) return [];
  const isBuiltIn =
    manager === 'npm'
      ? name.text !== 'test'
      : BUILT_IN.has(name.text) || (manager === 'bun' && /^(?:test|build)$/.test(name.text));
  if (saysRun ? name.text === 'env' : isBuiltIn) return [];
  // bun also runs a file.
  if (manager === 'bun' && /[./]/.test(name.text)) return [];
  const isCertain = manager === 'npm' || name.text.includes(':') || (saysRun && manager === 'pnpm');
  return [{ ...found, name, isCertain }];
}

function readTargets(args: readonly Word[]): Invocation[] {
  const names: Word[] = [];
  let directory: string | undefined;
  for (let at = 0; at < args.length; at++) {
    const word = args[at] as Word;
    if (/^(?:-f|--(?:make)?file)/.test(word.text)) return [];
    if (/^\d?[<>]/.test(word.text)) break;
    if (DIRECTORY_OPTION.test(word.text)) directory = args[++at]?.text;
    else if (!/^-|^\d+$|=/.test(word.text)) names.push(word);
  }
  // In a sentence, `make` is followed by words that are no targets.
  if (names.length > 3 || /^(?:sure|an?|the|it|this|changes)$/.test(names[0]?.text ?? '')) return [];
  return names.map((name, at) => ({ runner: 'make', name, isCertain: at === 0, directory }));
}

/** An option before the name may choose another file or directory, or take the name as its value. */
function readTask(runner: Runner, [first]: readonly Word[]): Invocation[] {
  const name = first && { ...first, text: first.text.replace(/\[.*/, '') };
  return name ? [{ runner, name, isCertain: true }].filter(isNamed) : [];
}
