// What a package.json, a makefile or another runner's file lets one run. Nothing is executed.
import { readText } from '../../clients/model/parts.js';
import { isRecord, parseData, valueAt } from '../../text/structured.js';
import { basename, dirname, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import type { Runner } from './invocations.js';
import type { TaskFile } from './task-file.js';
import { MISE_FILES, readMiseFile, readRakefile, readTaskfile } from './task-runners.js';

export const TASK_FILE_NAMES: Record<Runner, readonly string[]> = {
  script: ['package.json'],
  make: ['GNUmakefile', 'makefile', 'Makefile'],
  just: ['justfile', 'Justfile', '.justfile', 'JUSTFILE'],
  task: ['', '.dist'].flatMap((part) =>
    ['Taskfile', 'taskfile'].flatMap((stem) => [`${stem}${part}.yml`, `${stem}${part}.yaml`]),
  ),
  mise: MISE_FILES,
  rake: ['Rakefile', 'rakefile', 'Rakefile.rb'],
};
/** Common programs whose name cannot be told from their package's. */
const PACKAGE_OF_PROGRAM: Record<string, string> = {
  tsc: 'typescript',
  changeset: '@changesets/cli',
  ng: '@angular/cli',
};
const MAX_INCLUDES = 64;

export function readTaskFile(view: FileView, runner: Runner, path: string, text = readText(view, path)): TaskFile {
  if (runner === 'script') return readPackage(path, text);
  const readers = {
    make: readMakefile,
    just: readJustfile,
    task: readTaskfile,
    mise: readMiseFile,
    rake: readRakefile,
  };
  return readers[runner](view, path, text);
}

function readPackage(path: string, text: string): TaskFile {
  const parsed = parseData(text, 'json');
  const data = parsed.ok ? parsed.value : null;
  const entries = (key: string) => Object.entries([valueAt(data, key)].find(isRecord) ?? {});
  const tasks = new Map(entries('scripts').map(([name, body]) => [name, String(body)]));
  const name = valueAt(data, 'name');
  return {
    path,
    tasks,
    name: typeof name === 'string' ? name : undefined,
    isComplete: parsed.ok,
    mayProvide: (program) =>
      ['dependencies', 'devDependencies', 'bin'].some((key) =>
        entries(key).some(
          ([dependency]) =>
            dependency === (PACKAGE_OF_PROGRAM[program] ?? program) ||
            dependency.startsWith(`@${program}/`) ||
            basename(dependency) === program,
        ),
      ) ||
      [...tasks.values()].some((body) =>
        body.split(/&&|[;|]/).some((command) => command.trim().split(' ')[0] === program),
      ),
  };
}

/** The text with that of every file it includes. `isComplete` is false when one of them cannot be read. */
function withIncludes(view: FileView, path: string, text: string, pattern: RegExp, fromIncluder: boolean) {
  const files = new Map([[path, text]]);
  let isComplete = true;
  for (const [file, source] of files) {
    for (const { 1: optional, 2: list = '' } of source.matchAll(pattern)) {
      for (const name of list.trim().split(/\s+/)) {
        const included = resolve(dirname(fromIncluder ? file : path), name);
        if (view.isFile(included) && files.size < MAX_INCLUDES) {
          if (!files.has(included)) files.set(included, readText(view, included));
        } else if (/[$*]/.test(name) || !(optional || /\.env|\.d$/.test(name))) isComplete = false;
      }
    }
  }
  return { source: [...files.values()].join('\n').replace(/\\\r?\n/g, ' '), isComplete };
}

function readMakefile(view: FileView, path: string, text: string): TaskFile {
  const { source, isComplete } = withIncludes(view, path, text, /^ *(-|s)?include[ \t]+([^#\n]+)/gm, false);
  const tasks = new Map<string, string>();
  const patterns: [string, string][] = [];
  let isOpen = !isComplete || /^\.DEFAULT *:/m.test(source);
  for (const { 1: targets = '', 2: recipe = '' } of source.matchAll(
    /^([^\t#:=\n][^#:=\n]*)::?(?![:=]).*((?:\n\t.*)*)/gm,
  )) {
    if (targets.includes('$(eval') || targets.includes('$(foreach')) continue;
    for (const target of targets.trim().split(/\s+/)) {
      const [start = '', end] = target.split(/%|\$[({].*[)}]|\$[({].*|\$\d/);
      if (end === undefined) tasks.set(target, recipe.trim());
      else if (start || end) patterns.push([start, end]);
      // `%:` with an empty recipe only swallows extra arguments. A variable's words are looked for below.
      else if (target === '%' && !/^@?(?::|true|#.*)?$/.test(recipe.trim())) isOpen = true;
      else if (/^\$[({]?\d/.test(target)) isOpen = true;
    }
  }
  const values = source.replace(/^(?:\t|\.PHONY).*|#.*/gm, '');
  return {
    path,
    tasks,
    isComplete: !isOpen,
    mayProvide: (name) =>
      view.exists(resolve(dirname(path), name)) ||
      patterns.some(([start, end]) => name.startsWith(start) && name.endsWith(end)) ||
      values.split('\n').some((line) => /=|\$\((?:eval|call)/.test(line) && line.split(/[\s,=()]+/).includes(name)),
  };
}

function readJustfile(view: FileView, path: string, text: string): TaskFile {
  const { source, isComplete } = withIncludes(view, path, text, /^import(\?)?[ \t]+["']([^"'\n]+)/gm, true);
  const recipes = source.matchAll(/^@?([\w-]+)(?:[ \t](?:"[^"\n]*"|'[^'\n]*'|[^:"'\n])*)?:(?!=).*((?:\n[ \t].*)*)/gm);
  const others = source.matchAll(/^(?:alias|mod\??)[ \t]+([\w-]+)/gm);
  const tasks = new Map([...recipes, ...others].map(({ 1: name = '', 2: body = '' }) => [name, body.trim()]));
  return {
    path,
    tasks,
    isComplete,
    // `module::recipe`, and `directory/recipe` for another justfile.
    mayProvide: (name) => name.includes('/') || tasks.has(name.split('::')[0] as string),
  };
}
