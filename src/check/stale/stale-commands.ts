// Looks up each script, target and recipe that a document asks for.

import type { Fence } from '../../text/markdown.js';
import { child, relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { isForAnyProject } from '../documents.js';
import type { Severity } from '../finding.js';
import type { Document, RuleContext } from '../rule.js';
import { type Invocation, type Runner, readInvocations } from './invocations.js';
import { findMentions, type ShownCommand } from './mentions.js';
import type { Word } from './shell.js';
import { basesOf, enteredDirectories, MAX_SUSPECTS } from './suspects.js';
import type { TaskFile } from './task-file.js';
import { readTaskFile } from './task-files.js';
import { TaskIndex } from './task-index.js';
import { TreeIndex } from './tree-index.js';
import { isBlueprint } from './weigh.js';
import { findExcuse, isStandIn } from './wording.js';

/** Names that are given to scripts, and not to programs. */
const USUAL_SCRIPT =
  /^(?:build|test|lint|dev|start|format|fmt|typecheck|type-check|e2e|fix|preview|watch|coverage|generate)(?:$|[-_])/;

export interface StaleCommand {
  document: Document;
  severity: Severity;
  /** How grave it might be, when the clone lacks earlier versions of the file. */
  atWorst: Severity | undefined;
  runner: Runner;
  /** The name of the task, or of the workspace package when `file` is null. */
  word: Word;
  file: TaskFile | null;
  /** The names that would work in its place. */
  choices: readonly string[];
  /** True when an earlier version of the file had the task. */
  wasDefined: boolean;
  /** The new task that runs what the old one ran. */
  renamedTo: string | null;
  /** The code block that holds the command. */
  fence: Fence | null;
  /** A file that has the task. */
  definedIn: TaskFile | null;
}

interface Miss extends Pick<StaleCommand, 'document' | 'word' | 'file' | 'definedIn'> {
  command: ShownCommand;
  invocation: Invocation;
  /** True when the command itself says where it runs. */
  isPlaced: boolean;
  /** How many of the document's commands work, and how many do not. */
  tally: { found: number; missing: number };
}

export function findStaleCommands({ workspace, documents, history }: RuleContext): StaleCommand[] {
  const taskIndex = new TaskIndex(workspace);
  const misses = documents.flatMap((document) => findMisses(taskIndex, document));
  const paths = [...new Set(misses.flatMap(({ file }) => file?.path ?? []))];
  const texts = history?.earlierTexts(paths.map((path) => relative(workspace.root, path))) ?? [];
  const earlier = new Map(paths.map((path, at) => [path, texts[at] ?? []]));

  return misses.flatMap((miss) => {
    const { document, word, file, definedIn, invocation } = miss;
    const before = (file ? (earlier.get(file.path) ?? []) : [])
      .filter((text) => text.includes(word.text))
      .map((text) => readTaskFile(workspace.view, invocation.runner, file?.path as string, text))
      .find(({ tasks }) => tasks.has(word.text));
    const isInDoubt = file && !before && (history?.lacksCommits() || history?.lacksTexts());
    const atWorst = (isInDoubt && weighMiss(workspace, miss, true)) || undefined;
    const severity = weighMiss(workspace, miss, before !== undefined) ?? (atWorst && atWorst !== 'note' && 'note');
    if (!severity) return [];
    const body = before?.tasks.get(word.text);
    const twins = [...(file?.tasks ?? [])].filter(([name, runs]) => body && runs === body && !before?.tasks.has(name));
    const choices = file ? [...file.tasks.keys()] : taskIndex.all('script').flatMap(({ name }) => name ?? []);
    const renamedTo = twins.length === 1 ? (twins[0]?.[0] ?? null) : null;
    return [
      {
        document,
        severity,
        atWorst,
        runner: invocation.runner,
        word,
        file,
        definedIn,
        choices,
        wasDefined: !!before,
        renamedTo,
        fence: miss.command.fence,
      },
    ];
  });
}

function weighMiss(workspace: Workspace, miss: Miss, wasDefined: boolean): Severity | null {
  const { root } = workspace;
  const { document, command, invocation, word, file, definedIn, isPlaced, tally } = miss;
  if (definedIn && !isPlaced && !wasDefined) return null;
  const isScript = !file || invocation.isCertain || wasDefined || !!definedIn || USUAL_SCRIPT.test(word.text);
  if (!isScript || file?.isComplete === false || isBlueprint(root, document)) return 'note';
  const excuse = findExcuse(document.text, command.words[0]?.index ?? word.index, command.fence, true);
  if (excuse === 'gone' || (!wasDefined && (document.isShipped || document.kind === 'skill-file'))) return 'note';
  if (wasDefined) return definedIn && !isPlaced ? 'warning' : 'error';
  if (excuse === 'example' || excuse === 'elsewhere' || excuse === 'optional' || isStandIn(word.text)) return 'note';
  // A skill is often written for any project. It is about this one when its other commands or its paths are here.
  if (
    isForAnyProject(document) && document.kind !== 'command'
      ? tally.found + countPathsFound(workspace, document) < Math.max(2, 2 * tally.missing)
      : tally.missing > 3 && tally.found === 0
  )
    return 'note';
  return file && (invocation.isCertain || isPlaced || tally.found > 0) ? 'error' : 'warning';
}

function countPathsFound(workspace: Workspace, document: Document): number {
  const tree = TreeIndex.of(workspace);
  return findMentions(document).paths.filter(({ path }) => path.includes('/') && tree.has(child(tree.root, path)))
    .length;
}

function findMisses(taskIndex: TaskIndex, document: Document): Miss[] {
  const tally = { found: 0, missing: 0 };
  const misses: Miss[] = [];
  for (const command of findMentions(document).commands) {
    if (command.directory === null) continue;
    for (const invocation of readInvocations(command.words)) {
      const outcome = lookUp(taskIndex, document, command, invocation);
      if (outcome === 'found') tally.found++;
      else if (outcome) {
        if (!outcome.definedIn && invocation.isCertain) tally.missing++;
        if (misses.length < MAX_SUSPECTS) misses.push({ ...outcome, document, command, invocation, tally });
      }
    }
  }
  return misses;
}

type Outcome = 'found' | Pick<Miss, 'word' | 'file' | 'definedIn' | 'isPlaced'> | null;

function lookUp(taskIndex: TaskIndex, document: Document, command: ShownCommand, invocation: Invocation): Outcome {
  const { runner, name, workspace, directory, isCertain } = invocation;
  const { tree } = taskIndex;
  const bases = basesOf(tree, document);
  const way = [command.directory, directory]
    .filter(Boolean)
    .join('/')
    .replace(/^\.\/|\/$/g, '');
  const entered = way ? enteredDirectories(tree, bases, way) : [];
  if (way && entered.length === 0) return null;
  // Yarn runs a script with a colon in its name from any package.
  const isRoaming = invocation.isRecursive || (command.words[0]?.text === 'yarn' && name.text.includes(':'));
  const isPlaced = !isRoaming && (!!workspace || (!!way && (command.isPinned || !!directory)));

  let files = (isPlaced ? entered : [...entered, ...bases]).flatMap((dir) => taskIndex.from(runner, dir) ?? []);
  if (workspace) {
    const selected = taskIndex.select(workspace.text);
    if (!selected) return null;
    files = selected;
    if (files.length === 0) return { word: workspace, file: null, definedIn: null, isPlaced };
  }
  if (files.some(({ tasks }) => tasks.has(name.text))) return 'found';
  const mayProvide = (file: TaskFile) => (runner !== 'script' || !isCertain) && file.mayProvide(name.text);
  const [file] = files;
  if (!file || files.some(mayProvide)) return null;
  const all = taskIndex.mentioning(runner, name.text);
  const definedIn = all.find(({ tasks }) => tasks.has(name.text)) ?? null;
  if ((runner === 'script' || !isPlaced) && all.some(mayProvide)) return null;
  return definedIn && isRoaming ? 'found' : { word: name, file, definedIn, isPlaced };
}
