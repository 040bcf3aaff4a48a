// A net under the drivers. It counts every copy of the repository's text in a request that no frame accounts for, so
// that a release which changes its framing, or sends a text twice, cannot seem to agree.
import type { ContextEntry } from '../briefing/context.js';
import { longestFixedPart } from '../clients/model/definitions.js';
import { readText } from '../clients/model/parts.js';
import { isInstructionLike, isSettingsLike } from '../clients/names.js';
import type { StagedFiles } from '../lab/stage.js';
import { perObject } from '../memo.js';
import { listDeclarations } from '../protocol/additions.js';
import type { ModelRequest } from '../protocol/exchange.js';
import { textsBy } from '../protocol/sections.js';
import { splitFrontmatter } from '../text/frontmatter.js';
import { basename, dirname, resolve } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import { align } from './align.js';
import { definitionsOf } from './context.js';
import { parseSettings } from './definitions.js';
import type { Match } from './segments.js';

/** A shorter text could be in a client's own prompt by chance. It counts only as a whole line, and never as instructions. */
const LEAST_LENGTH = 16;
/** The keys of settings that hold text for the language model, or name a file that does. */
const TEXT_KEY = /(?:prompt|instructions|instructions_file)$/i;

/** A text that is looked for. `read` gives it from the staged files, or from the real ones. */
type Sought = Pick<ContextEntry, 'kind' | 'name' | 'path' | 'key'> & { read(view: FileView): string };

export interface Unframed {
  /** Instruction files, once for each copy. Identical files come as one group. */
  files: Match[][];
  context: ContextEntry[];
}

/** `accounted` are the texts that have been attributed. */
export function findUnframed(stage: StagedFiles, request: ModelRequest, accounted: readonly string[]): Unframed {
  const { view } = stage.workspace;
  const prompt = [...textsBy(request, 'system', 'user'), ...listDeclarations(request).map(({ text }) => text)]
    .join('\n')
    .replaceAll('\r\n', '\n');
  const known = accounted.map((text) => text.replaceAll('\r\n', '\n'));
  const countCopies = (text: string) => {
    const count = (within: string) =>
      text.length < LEAST_LENGTH && !text.includes('\n')
        ? within.split('\n').filter((line) => line.trim() === text).length
        : within.split(text).length - 1;
    const found = text === '' ? 0 : count(prompt);
    return found && Math.max(0, found - count(known.join('\n')));
  };

  const unframed: Unframed = { files: [], context: [] };
  const files = [...stage.selection.instructions].filter(
    (path) => isInstructionLike(path) && view.size(path) <= prompt.length * 4,
  );
  const all = [
    ...soughtOf(stage).map((sought) => ({ text: sought.read(view).replaceAll('\r\n', '\n'), sought, path: '' })),
    ...files.map((path) => ({ text: bodyOf(view, path).replaceAll('\r\n', '\n'), sought: null, path })),
  ];
  // The longest come first, since a text may hold another.
  for (const { text, sought, path } of all.sort((a, b) => b.text.length - a.text.length)) {
    if (!sought && text.length < LEAST_LENGTH) continue;
    for (let left = countCopies(text); left > 0; left--) {
      known.push(text);
      if (sought) {
        const { read, ...named } = sought;
        unframed.context.push({ ...named, status: 'loaded', reason: 'observed', text: read(stage.original.view) });
        continue;
      }
      const twins = all.filter((other) => other.path === path || (!other.sought && other.text === text));
      unframed.files.push(twins.map((twin) => matchFile(view, twin.path, prompt)));
    }
  }
  const placeOf = ([first]: Match[]) => prompt.indexOf(bodyOf(view, first?.path ?? ''));
  unframed.files.sort((a, b) => placeOf(a) - placeOf(b));
  return unframed;
}

function matchFile(view: FileView, path: string, prompt: string): Match {
  const text = readText(view, path);
  return {
    path,
    alignment: align(view.bytes(path), Buffer.from(prompt.includes(text.trim()) ? text : bodyOf(view, path)), 0),
  };
}

function bodyOf(view: FileView, path: string): string {
  const text = readText(view, path);
  return text.slice(splitFrontmatter(text)?.end ?? 0).trim();
}

/** The texts in the settings and in the files that they name, and the bodies and descriptions of the definitions. */
const soughtOf = perObject((stage: StagedFiles): Sought[] => {
  const { workspace, selection } = stage;
  const paths = [...selection.paths].filter((path) => workspace.view.isFile(path));
  const prompts = paths.filter((path) => /\/\.[^/]+\/system\.md$/.test(path));
  const definitions = definitionsOf(stage).all;
  return [
    ...paths
      .filter(isSettingsLike)
      .flatMap((path) => listTexts(workspace.view, path, parseSettings(workspace.view, path), [])),
    ...prompts.map(
      (path): Sought => ({ kind: 'setting', name: basename(path), path, read: (view) => readText(view, path).trim() }),
    ),
    ...definitions.flatMap(({ kind, path, key, names: [name = ''], description }): Sought[] => {
      const body: Sought = {
        kind: kind === 'agent' ? 'setting' : kind,
        name,
        path,
        read: (view) => bodyOf(view, path),
      };
      const isTelling = (text: string) => text.length >= LEAST_LENGTH * 2;
      const isPrompt = kind === 'style' || kind === 'agent';
      const fixed: Sought = { ...body, read: (view) => longestFixedPart(body.read(view)) };
      const isTemplate =
        kind === 'agent' && key === undefined && fixed.read(workspace.view) !== body.read(workspace.view);
      return [
        ...(isTemplate && isTelling(fixed.read(workspace.view)) ? [fixed] : []),
        ...(key === undefined && (isPrompt || isTelling(body.read(workspace.view))) ? [body] : []),
        ...(isTelling(description) ? [{ kind, name, path, key, read: () => description }] : []),
      ];
    }),
  ];
});

function listTexts(staged: FileView, path: string, value: unknown, keys: readonly string[]): Sought[] {
  if (typeof value === 'object' && value !== null)
    return Object.entries(value).flatMap(([key, inner]) => listTexts(staged, path, inner, [...keys, key]));
  if (typeof value !== 'string' || !TEXT_KEY.test(keys.at(-1) ?? '')) return [];
  const [name, named] = [keys.join('.'), (written: string) => resolve(dirname(path), written)];
  const textOf = (view: FileView, written: string) => readText(view, named(written)).trim();
  if (value.length < 1024 && !value.includes('\0') && staged.isFile(named(value)))
    return [{ kind: 'setting', name, path: named(value), read: (view) => textOf(view, value) }];
  const read = (view: FileView) => value.replace(/\{file:([^}]+)\}/g, (_, written) => textOf(view, written)).trim();
  return [{ kind: 'setting', name, path, key: name, read }];
}
