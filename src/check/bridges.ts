// A bridge is a file under one client's name whose job is to bring in the shared instructions.
import type { Loader } from '../clients/model/loader.js';
import { sayHowToBridge } from '../diagnosis/bridging.js';
import { MAX_BRIDGE_BYTES, readDocument, substanceOf } from '../diagnosis/source-text.js';
import { basename, child, dirname, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Fix } from './finding.js';

/** The files that hold a directory's instructions as a whole. */
export const MAIN_FILE: RegExp = /\/(?:(?:AGENTS|CLAUDE|GEMINI|QWEN)\.md|\.github\/copilot-instructions\.md)$/;

const MAX_POINTER_LINES = 5;

/** True for a short file that only sends the reader to another instruction file, by import or in words. */
export function isPointer(workspace: Workspace, path: string): boolean {
  const { view, root } = workspace;
  if (view.size(path) > MAX_BRIDGE_BYTES) return false;
  const lines = substanceOf(workspace, path);
  if (lines.length > MAX_POINTER_LINES) return false;
  const names = lines.flatMap(
    ({ text }) => text.match(/[\w./-]{0,200}\b(?:AGENTS?|CLAUDE|GEMINI|instructions)\.md\b/g) ?? [],
  );
  const isAnother = (name: string) => {
    const target = [dirname(path), root].map((base) => resolve(base, name)).find((one) => view.isFile(one));
    return target !== undefined && view.realPath(target) !== view.realPath(path);
  };
  return names.some(isAnother);
}

/** True for a file that holds imports and nothing else. */
export function holdsOnlyImports(workspace: Workspace, path: string): boolean {
  return (
    workspace.view.size(path) <= MAX_BRIDGE_BYTES &&
    substanceOf(workspace, path).every(({ text }) => /^@\S+$/.test(text))
  );
}

/** The share of a file's lines that one of `others` has too. Generators write one text under several names. */
export function sharedShare(workspace: Workspace, path: string, others: readonly string[]): number {
  const lines = others.length === 0 ? [] : substanceOf(workspace, path);
  const known = new Set(others.flatMap((other) => substanceOf(workspace, other).map(({ text }) => text)));
  return lines.length === 0 ? 0 : lines.filter(({ text }) => known.has(text)).length / lines.length;
}

/** The entry that holds a name, however it is spelled: a second spelling could not be checked out on every disk. */
function findInAnyCase({ view }: Workspace, path: string): string | undefined {
  if (view.entryKind(path) !== 'missing') return path;
  const wanted = basename(path).toLowerCase();
  const held = view.list(dirname(path)).find(({ name }) => name.toLowerCase() === wanted);
  return held && child(dirname(path), held.name);
}

/** Creates the client's own file in `dir`, importing `target`. Undefined when it has no imports, or the name is taken. */
export function planBridge(workspace: Workspace, loader: Loader, dir: string, target: string): Fix | undefined {
  const { root } = workspace;
  const path = child(dir, loader.names[0]);
  if (loader.imports === null || findInAnyCase(workspace, path)) return undefined;
  const line = `@${relative(dirname(path), target)}`;
  const end = readDocument(workspace, target).includes('\r\n') ? '\r\n' : '\n';
  return {
    description: `Create ${relative(root, path)} holding ${line}`,
    edits: [{ kind: 'create', path, text: line + end }],
  };
}

/** The advice for a file that `loaders` do not get in `dir`. */
export function sayBridge(
  workspace: Workspace,
  loaders: readonly Loader[],
  dir: string,
  path: string,
  isFromBelow = false,
): string {
  const show = (one: string) => relative(workspace.root, one);
  const find = (file: string) => {
    const held = findInAnyCase(workspace, child(workspace.root, file));
    return held && show(held);
  };
  return sayHowToBridge(loaders, { path: show(path), dir: show(dir), find, isFromBelow });
}
