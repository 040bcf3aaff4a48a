import { resolve } from '../tree/paths.js';
import { findPrivate } from '../tree/privacy.js';
import type { Workspace } from '../tree/workspace.js';
import type { ContextItem } from './context.js';
import type { Cut } from './cut.js';
import type { ImportEdge, PortableSource, Setting, SettingsProblem } from './types.js';

export const CONCEALED = '(private)';

type Described = Omit<PortableSource, 'sha256'> & { cut?: Cut | null; holds_only?: string; scope_slip?: unknown };

/** The parts of a briefing, or of many. */
export interface Quoting {
  sources: readonly Described[];
  context?: readonly ContextItem[];
  imports?: readonly (ImportEdge & { meant?: unknown })[];
  settings?: readonly Setting[];
  problems?: readonly SettingsProblem[];
}

/**
 * Takes the text of private files out of a briefing, in place. Its hashes stay those of the whole. Git is asked only
 * about the files that are quoted, and most briefings quote none.
 */
export function conceal<Parts extends Quoting>(workspace: Workspace, parts: Parts): Parts {
  concealAll(workspace, [parts]);
  return parts;
}

/** Like `conceal`, with one question to git for all. */
export function concealAll(workspace: Workspace, briefings: readonly Quoting[]): void {
  const quotes = briefings.flatMap((parts) => listQuotes(workspace, parts));
  const quoted = quotes.map(({ file }) => file);
  const hidden = findPrivate(workspace, quoted);
  for (const { file, hide } of quotes) if (hidden.has(file)) hide();
}

function listQuotes({ view, root }: Workspace, parts: Quoting) {
  const quotes: { file: string; hide(): void }[] = [];
  const quote = <Part extends object>(file: string, part: Part, without: Partial<Part>) =>
    quotes.push({ file: resolve(root, file), hide: () => Object.assign(part, without) });
  const isAbsent = (path: string) => view.entryKind(resolve(root, path)) === 'missing';

  for (const source of parts.sources) {
    const { path, imported_by: importer, cut, scope, key, holds_only, reason } = source;
    if (cut) quote(path, source, { cut: { ...cut, section: null, lost_headings: [] } });
    if (source.scope_slip) quote(path, source, { scope_slip: undefined });
    if (key !== undefined) quote(path, source, { key: CONCEALED });
    if (holds_only !== undefined) quote(path, source, { holds_only: CONCEALED });
    // The scope of a directory's file is only its place. An import takes over the scope of its rule.
    if (scope !== null && reason !== 'awaits-directory' && reason !== 'target-in-directory') {
      const rules = importer === null ? [] : parts.sources.filter((one) => one.scope === scope);
      for (const rule of [source, ...rules]) quote(rule.path, source, { scope: CONCEALED });
    }
    if (importer !== null && isAbsent(path)) quote(importer, source, { path: CONCEALED, real_path: CONCEALED });
  }
  for (const item of parts.context ?? []) {
    const isNamedByPath = item.key === null && item.path.includes(item.name.replace(/.*:/, ''));
    if (!isNamedByPath && item.kind !== 'hook' && item.kind !== 'setting')
      quote(item.path, item, { name: CONCEALED, key: item.key && CONCEALED });
    if (item.reason === 'awaits-scope' || item.detail?.includes('(')) quote(item.path, item, { detail: undefined });
  }
  for (const edge of parts.imports ?? []) {
    if (isAbsent(edge.to)) quote(edge.from, edge, { written: CONCEALED, to: CONCEALED, meant: undefined });
    else if (resolve(root, `${edge.from}/../${edge.written}`) !== resolve(root, edge.to))
      quote(edge.from, edge, { written: CONCEALED });
  }
  for (const setting of parts.settings ?? []) {
    const holdsText = JSON.stringify(setting.value ?? null).includes('"');
    if (holdsText && !['default', 'manifest', 'environment'].includes(setting.origin))
      quote(setting.origin, setting, { value: CONCEALED });
  }
  for (const problem of parts.problems ?? []) {
    if (problem.kind === 'idle')
      quote(problem.path, problem, { detail: 'a setting does nothing, and the details would quote a private file' });
    if (problem.kind === 'invalid' && problem.path !== 'manifest')
      quote(problem.path, problem, { detail: 'it is not valid, and the details would quote a private file' });
  }
  return quotes;
}
