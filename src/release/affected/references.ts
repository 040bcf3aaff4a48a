// Changes to what the instructions rely on: paths and commands in the manifest, and paths in their own text.

import { isSame } from '../../briefing/pairing.js';
import { matchAny } from '../../project/patterns.js';
import { parentsOf } from '../../storage/paths.js';
import { decodeData, decodeText } from '../../text/decode.js';
import { parseData, valueAt } from '../../text/structured.js';
import { basename, child, dirname, relative, resolve } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { isProse } from '../candidate/files.js';
import type { ReleaseTerms } from '../store/formats.js';
import type { FileChange } from './changes.js';
import type { AffectedReason } from './reason.js';
import { reasonFor } from './reason.js';
import { type AffectedSide, pathsOf, type Sides } from './side.js';

const TASK_FILES: Record<string, readonly string[]> = {
  make: ['GNUmakefile', 'Makefile', 'makefile'],
  just: ['justfile', 'Justfile', '.justfile'],
  task: ['Taskfile.yml', 'Taskfile.yaml'],
};
const PACKAGE_MANAGERS = new Set(['npm', 'pnpm', 'yarn', 'bun']);
const WORD = /[\p{L}\p{N}_.@/+-]+/gu;

/** The start of a glob is no mention of a folder. */
const GLOB = /(?<![\w./-])[\w./-]*\/\*/g;

type Command = ReleaseTerms['declared_references']['commands'][number];

export function referenceReasons(changes: readonly FileChange[], sides: Sides): AffectedReason[] {
  const [before, after] = sides;
  const declared = sides.map(({ terms }) => terms.declared_references);
  const commands = declared.flatMap((references) => references.commands);
  const paths = new Set([...declared.flatMap((references) => references.paths), ...commands.map(({ cwd }) => cwd)]);
  const users = new Map(
    sides.flatMap(({ workspace }) =>
      commands.flatMap((command) => filesBehind(workspace, command).map((path) => [path, command.id] as const)),
    ),
  );
  const inGlob = matchAny(
    declared.flatMap(({ globs }) => globs.map(({ pattern }) => (pattern.includes('/') ? pattern : `**/${pattern}`))),
  );
  const scriptsDiffer = (path: string) => !isSame(scriptsOf(before.workspace, path), scriptsOf(after.workspace, path));
  const existsIn = ({ workspace }: AffectedSide, path: string) => workspace.view.exists(child(workspace.root, path));
  const mentions = changes.some(({ change }) => change !== 'added') ? findMentions(after) : new Map<string, string>();

  return changes.flatMap((one) => {
    const names = pathsOf(one);
    const turned = names
      .flatMap((path) => [path, ...parentsOf(path)])
      .filter((path) => existsIn(before, path) !== existsIn(after, path));
    if ([...names, ...turned].some((path) => paths.has(path))) return reasonFor(one, 'reference', 'a declared path');
    const user = names.map((path) => users.get(path)).find(Boolean);
    if (user && (basename(one.path) !== 'package.json' || scriptsDiffer(one.path)))
      return reasonFor(one, 'reference', `the command ${user} relies on it`);
    if (one.change !== 'changed' && names.some(inGlob))
      return reasonFor(one, 'reference', 'a declared glob matches it');
    const lostRunBit = sides.map(
      ({ workspace }) => mentions.has(one.path) && workspace.view.isExecutable(child(workspace.root, one.path)),
    );
    const gone = [
      ...turned.filter((path) => existsIn(before, path)),
      ...(lostRunBit[0] && !lostRunBit[1] ? [one.path] : []),
    ];
    const mentioner = gone.map((path) => mentions.get(path)).find(Boolean);
    if (mentioner) return reasonFor(one, 'reference', `${mentioner} mentions it`);
    if (basename(one.path) !== 'package.json' || one.change === 'added') return [];
    const left = Object(scriptsOf(after.workspace, one.path));
    const script = Object.keys(Object(scriptsOf(before.workspace, one.from ?? one.path))).find(
      (name) => !(name in left) && mentions.has(`script ${name}`),
    );
    return script
      ? reasonFor(one, 'reference', `${mentions.get(`script ${script}`)} mentions its script ${script}`)
      : [];
  });
}

function scriptsOf({ view, root }: Workspace, path: string): unknown {
  const bytes = view.read(child(root, path));
  const parsed = bytes && parseData(decodeData(bytes), 'json');
  return parsed?.ok ? valueAt(parsed.value, 'scripts') : undefined;
}

/** The files that define a command, and those that it or its package scripts name. */
function filesBehind(workspace: Workspace, { cwd, argv }: Command): string[] {
  const { root } = workspace;
  const from = (dir: string, path: string) => relative(root, resolve(resolve(root, dir), path));
  const program = basename(argv[0] ?? '');
  const upward = ['.', ...parentsOf(`${cwd}/-`)];
  const named = argv.flatMap((word) => word.match(WORD) ?? []).map((word) => from(cwd, word));
  const places = [...upward, ...named];
  if (Object.hasOwn(TASK_FILES, program))
    return [...named, ...places.flatMap((dir) => (TASK_FILES[program] ?? []).map((name) => from(dir, name)))];
  if (!PACKAGE_MANAGERS.has(program)) return named;
  // With a workspace's name on the command line, any package may hold the script.
  const isFiltered = argv.some((word) =>
    /^(?:-w|-F|-r|--filter|--workspaces?|--recursive|workspaces?)(?:=|$)/.test(word),
  );
  const everywhere = isFiltered ? workspace.files().filter((path) => basename(path) === 'package.json') : [];
  return [...places, ...everywhere.map((path) => relative(root, dirname(path)))].flatMap((dir) => {
    const scripts = scriptsOf(workspace, from(dir, 'package.json'));
    const words = new Set(argv);
    for (const word of words)
      for (const inner of String(valueAt(scripts, word) ?? '').match(/[\p{L}\p{N}_.@/+:-]+/gu) ?? []) words.add(inner);
    return [
      from(dir, 'package.json'),
      ...[...words].filter((word) => /[./]/.test(word)).map((word) => from(dir, word)),
    ];
  });
}

/** For each path that the instructions seem to name, and each `script <name>`, a file that names it. */
function findMentions({ workspace: { view, root }, files }: AffectedSide): Map<string, string> {
  const mentions = new Map<string, string>();
  for (const file of [...files].filter(isProse)) {
    const text = decodeText(view.readPart(child(root, file), 1 << 20) ?? new Uint8Array());
    for (const word of new Set(text.replace(GLOB, ' ').match(WORD))) {
      const path = word.replace(/\.+$/, '');
      if (!/[./]/.test(path)) continue;
      for (const dir of [root, dirname(child(root, file))])
        mentions.set(relative(root, resolve(dir, `./${path}`)), file);
    }
    for (const [, name] of text.matchAll(/\b(?:npm|pnpm|yarn|bun) +(?:run +)?([\w:.-]*\w)/g))
      mentions.set(`script ${name}`, file);
  }
  return mentions;
}
