import { resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import type { Workspace } from '../../tree/workspace.js';
import type { Document } from '../rule.js';
import { findMentions } from './mentions.js';
import type { Word } from './shell.js';
import { basesOf } from './suspects.js';
import { TreeIndex } from './tree-index.js';

/** A Windows disk has no run bit, so there nothing lacks it. */
export function lacksRunBit(view: FileView, path: string): boolean {
  return (
    process.platform !== 'win32' && view.isFile(path) && !view.isExecutable(path) && !/\.(?:ps1|cmd|bat)$/.test(path)
  );
}

/** Each script that a command runs by its path, although it has no run bit. */
export function findUnrunnable(workspace: Workspace, document: Document): { word: Word; path: string }[] {
  const { view } = workspace;
  if (/\bchmod\b/.test(document.text)) return [];
  const { commands, paths } = findMentions(document);
  const inline = paths.filter(
    ({ form, written, index }) =>
      form === 'code' &&
      written.startsWith('./') &&
      /\b(?:run|execute)s?:? `$/i.test(document.text.slice(Math.max(0, index - 12), index)),
  );
  const programs = [
    ...commands.flatMap(({ words: [word], directory, fence }) =>
      word && directory !== null && (word.text.startsWith('./') || (fence?.language && word.text.includes('/')))
        ? [{ word, directory }]
        : [],
    ),
    ...inline.map(({ written, index }) => ({ word: { text: written, index }, directory: '' })),
  ];
  return programs.flatMap(({ word, directory }) => {
    if (!/^[\w.]/.test(word.text)) return [];
    const found = basesOf(TreeIndex.of(workspace), document)
      .map((base) => resolve(resolve(base, directory), word.text))
      .filter((path) => view.isFile(path));
    const [path] = found;
    if (!path || !found.every((file) => lacksRunBit(view, file))) return [];
    const isScript = path.endsWith('.sh') || String.fromCharCode(...(view.readPart(path, 2) ?? [])) === '#!';
    return isScript ? [{ word, path }] : [];
  });
}
