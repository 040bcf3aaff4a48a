import { didYouMean } from '../text/suggest.js';
import { basename, chain, child, dirname, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { type Invocation, readInvocations } from './stale/invocations.js';
import { readTaskFile, TASK_FILE_NAMES, type TaskFile } from './stale/task-files.js';

const INTERPRETER = /^(?:(?:ba|z)?sh|node|tsx|python[\d.]*|ruby|perl|php|pwsh)$/;
const NOUNS = { script: 'script', make: 'target', just: 'recipe' } as const;

/** Why a command cannot run in `dir`, as far as the repository's files tell, or null. Nothing is executed. */
export function findCommandFault(workspace: Workspace, dir: string, argv: readonly string[]): string | null {
  const { view, root } = workspace;
  const [program = '', first = ''] = argv;
  const isScript = INTERPRETER.test(program) && /^[\w.][^\s]*\.\w+$/.test(first);
  const file = isScript ? first : program;
  if (isScript || (/^[^/].*\//.test(program) && !/(?:^|\/)(?:node_modules|\.?venv)\//.test(program))) {
    const path = resolve(dir, file);
    if (!view.isFile(path)) return `${relative(root, path)} does not exist`;
    const lacksRunBit = !isScript && process.platform !== 'win32' && !view.isExecutable(path);
    return lacksRunBit ? `${relative(root, path)} has no run bit` : null;
  }
  const invocations = readInvocations(argv.map((text) => ({ text, index: 0 })));
  return invocations.map((invocation) => findTaskFault(workspace, dir, invocation)).find(Boolean) ?? null;
}

function findTaskFault(workspace: Workspace, cwd: string, invocation: Invocation): string | null {
  const { view, root } = workspace;
  const { runner, name, directory = '.', isCertain, isRecursive } = invocation;
  const dir = resolve(cwd, directory);
  const names = TASK_FILE_NAMES[runner];
  const selector = invocation.workspace?.text.replace(/^\.\/|\/$/g, '');
  const isSpread = isRecursive || selector !== undefined;
  const near = (runner === 'make' ? [dir] : chain(root, dir).reverse())
    .flatMap((at) => names.map((one) => child(at, one)))
    .find((path) => view.isFile(path));
  const paths = isSpread ? workspace.files().filter((path) => names.includes(basename(path))) : near ? [near] : [];
  const isSelected = (file: TaskFile) =>
    selector === undefined ||
    /[*{[!^]|\.\.\./.test(selector) ||
    [file.name, basename(file.name ?? ''), relative(dir, dirname(file.path))].includes(selector);
  const files = paths.map((path) => readTaskFile(view, runner, path)).filter(isSelected);

  const [file] = files;
  if (!file)
    return selector
      ? `no package is named ${selector}`
      : `there is no ${names.includes('Makefile') ? 'Makefile' : names[0]} for ${relative(root, dir)}`;
  const provides = (one: TaskFile) =>
    one.tasks.has(name.text) || !one.isComplete || ((runner !== 'script' || !isCertain) && one.mayProvide(name.text));
  if (files.some(provides)) return null;
  const lack = files.length > 1 ? 'no package has a' : `${relative(root, file.path)} has no`;
  return `${lack} ${NOUNS[runner]} "${name.text}"${didYouMean(name.text, file.tasks.keys())}`;
}
