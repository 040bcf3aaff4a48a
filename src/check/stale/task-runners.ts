// The tasks of Task, mise and rake.
import { readText } from '../../clients/model/parts.js';
import { isRecord, parseData, stringsOf, valueAt } from '../../text/structured.js';
import { ancestors, child, dirname, relative } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { listRecursively } from '../../tree/walk.js';
import type { TaskFile } from './task-file.js';

export const MISE_FILES = [
  'mise.toml',
  '.mise.toml',
  'mise/config.toml',
  '.mise/config.toml',
  '.config/mise.toml',
  '.config/mise/config.toml',
];

const MISE_FOLDERS = ['mise-tasks', '.mise-tasks', 'mise/tasks', '.mise/tasks', '.config/mise/tasks'];

const entriesOf = (value: unknown) => Object.entries(isRecord(value) ? value : {});

const filesIn = (view: FileView, dir: string) => listRecursively(view, dir, { followLinks: true });

/** Each task under its name and under its aliases. */
function nameTasks(table: unknown, aliasKey: string): [name: string, body: string][] {
  return entriesOf(table).flatMap(([name, task]) => [
    [name, JSON.stringify(task)] as [string, string],
    ...stringsOf(valueAt(task, aliasKey)).map((alias): [string, string] => [alias, '']),
  ]);
}

export function readTaskfile(_: FileView, path: string, text: string): TaskFile {
  const parsed = parseData(text, 'yaml');
  const data = parsed.ok ? parsed.value : null;
  const tasks = new Map(nameTasks(valueAt(data, 'tasks'), 'aliases'));
  const includes = valueAt(data, 'includes');
  const spaces = nameTasks(includes, 'aliases').map(([name]) => name);
  const wildcards = [...tasks.keys()].filter((name) => name.includes('*')).map((name) => name.split('*')[0] as string);
  return {
    path,
    tasks,
    isComplete: parsed.ok && !entriesOf(includes).some(([, include]) => valueAt(include, 'flatten') === true),
    mayProvide: (name) =>
      spaces.some((space) => `${name}:`.startsWith(`${space}:`)) || wildcards.some((start) => name.startsWith(start)),
  };
}

/** mise joins the files of a directory and of those above it, and takes each script in its folders for a task. */
export function readMiseFile(view: FileView, path: string, text: string): TaskFile {
  const own = path.slice(0, -(MISE_FILES.findLast((name) => path.endsWith(`/${name}`))?.length ?? 0) - 1);
  const top = ancestors(own).find((dir) => view.exists(child(dir, '.git')));
  const dirs = ancestors(own).filter((dir) => dir.length >= (top ?? '').length);
  const others = dirs.flatMap((dir) => [
    ...MISE_FILES.map((name) => child(dir, name)),
    ...view.list(dir).flatMap(({ name }) => (/^\.?mise\..+\.toml$/.test(name) ? child(dir, name) : [])),
  ]);
  const files = [text, ...others.filter((file) => file !== path).map((file) => readText(view, file))].map((one) =>
    parseData(one, 'toml'),
  );
  const scripts = dirs
    .flatMap((dir) => MISE_FOLDERS.map((folder) => child(dir, folder)))
    .flatMap((folder) =>
      filesIn(view, folder).map((file) => ({
        file,
        name: relative(folder, file)
          .replace(/\/_default$/, '')
          .replaceAll('/', ':'),
      })),
    );
  const tasks = new Map(
    files.toReversed().flatMap((file) => (file.ok ? nameTasks(valueAt(file.value, 'tasks'), 'alias') : [])),
  );
  for (const { name } of scripts) tasks.set(name, '').set(name.replace(/\.\w+$/, ''), '');
  return {
    path,
    tasks,
    isComplete: files.every((file) => file.ok && valueAt(file.value, 'task_config', 'includes') === undefined),
    mayProvide: (name) =>
      scripts.some(({ file }) =>
        readText(view, file)
          .match(/MISE\]? alias.*/)?.[0]
          .includes(`"${name}"`),
      ),
  };
}

/** A rakefile is a program, so only one that loads nothing and computes no name is known whole. */
export function readRakefile(view: FileView, path: string, text: string): TaskFile {
  const others = ['rakelib', 'lib/tasks'].flatMap((folder) => filesIn(view, child(dirname(path), folder)));
  const tasks = new Map<string, string>();
  let isComplete = true;
  for (const source of [text, ...others.filter((file) => file.endsWith('.rake')).map((file) => readText(view, file))]) {
    isComplete &&=
      !/^[ \t]*(?:require|load|import|rule|file)\b|load_tasks|Task\.(?:new|define)|\b(?:task|namespace)[ (]+(?::?"[^"\n]*#\{|\w+[ ,\n])/m.test(
        source,
      );
    const open: { depth: number; name: string }[] = [];
    for (const [, indent = '', keyword, quoted, bare] of source.matchAll(
      /^([ \t]*)(namespace|(?:multi)?task)[ (]+(?::?["']([\w:-]+)|:?(\w+))/gm,
    )) {
      while ((open.at(-1)?.depth ?? -1) >= indent.length) open.pop();
      const name = (quoted ?? bare) as string;
      if (keyword === 'namespace') open.push({ depth: indent.length, name });
      else tasks.set([...open.map((space) => space.name), name].join(':'), '');
    }
  }
  return { path, tasks, isComplete, mayProvide: () => false };
}
