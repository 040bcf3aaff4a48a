import { didYouMean } from '../../text/suggest.js';
import { relative, resolve } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { type Invocation, readInvocations, TASK_NOUNS } from './invocations.js';
import { lacksRunBit } from './run-bit.js';
import { scriptOf } from './shell.js';
import { TASK_FILE_NAMES } from './task-files.js';
import { TaskIndex } from './task-index.js';

/**
 * Why a command that starts in `cwd` cannot work, as a clause. Null when it can, or when that cannot be told without
 * running it, as for a program on PATH.
 */
export function findCommandFault(workspace: Workspace, cwd: string, argv: readonly string[]): string | null {
  const { view, root } = workspace;
  const taskIndex = new TaskIndex(workspace);
  const [program = '', argument = ''] = argv;
  const script = /^[^/].*\//.test(program) ? program : scriptOf(program, argument);
  const path = script && !script.startsWith('/') && resolve(cwd, script);
  if (path) {
    if (!view.exists(path)) return taskIndex.tree.isBeyondTree(path) ? null : `${relative(root, path)} does not exist`;
    return script === program && lacksRunBit(view, path) ? `${relative(root, path)} has no run bit` : null;
  }
  const invocations = readInvocations(argv.map((text) => ({ text, index: 0 })));
  return invocations.map((invocation) => findTaskFault(taskIndex, cwd, invocation)).find(Boolean) ?? null;
}

function findTaskFault(taskIndex: TaskIndex, cwd: string, invocation: Invocation): string | null {
  const { runner, name, workspace, isCertain, isRecursive } = invocation;
  const { root } = taskIndex.tree;
  const dir = resolve(cwd, invocation.directory ?? '.');
  if (!taskIndex.tree.has(dir)) return `${relative(root, dir)} does not exist`;
  const own = [taskIndex.from(runner, dir) ?? []].flat();
  const files = workspace ? taskIndex.select(workspace.text) : isRecursive ? [...own, ...taskIndex.all(runner)] : own;
  if (!files) return null;
  const [file] = files;
  if (!file && workspace) return `no package is named "${workspace.text}"`;
  // These two also take tasks from the user's own files.
  if (!file && (runner === 'mise' || runner === 'task')) return null;
  if (!file)
    return `there is no ${runner === 'make' ? 'Makefile' : TASK_FILE_NAMES[runner][0]} in ${dir === root ? 'the root' : relative(root, dir)}`;
  if (files.some(({ tasks, isComplete }) => tasks.has(name.text) || !isComplete)) return null;
  const providers =
    runner !== 'script' ? files : isCertain ? [] : [...files, ...[taskIndex.from(runner, root) ?? []].flat()];
  if (providers.some((provider) => provider.mayProvide(name.text))) return null;
  return `${relative(root, file.path)} has no ${TASK_NOUNS[runner]} "${name.text}"${didYouMean(name.text, file.tasks.keys())}`;
}
