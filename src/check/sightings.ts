// What the rules about loading share: each source and import edge of each launch, with absolute paths.

import type { Briefing, ImportEdge, Source } from '../briefing/types.js';
import { governedDirectory } from '../clients/names.js';
import { type Grounds, groundsOf } from '../diagnosis/reasons.js';
import { spanOf } from '../diagnosis/source-text.js';
import { perObject } from '../memo.js';
import type { Launch } from '../project/launches.js';
import { arrives } from '../project/reach.js';
import { relative, resolve } from '../tree/paths.js';
import type { Severity } from './finding.js';
import type { Fault, RuleContext } from './rule.js';

export interface Sighting {
  launch: Launch;
  source: Source;
  path: string;
}

export interface ImportSighting {
  launch: Launch;
  edge: ImportEdge;
  from: string;
  to: string;
}

/** Turns a briefing's path into a view path. */
export function locate({ workspace: { root } }: RuleContext, path: string): string {
  return resolve(root, path);
}

/** A path as findings name it. */
export function show({ workspace: { root } }: RuleContext, path: string): string {
  return relative(root, path);
}

/** A launch directory as findings name it. */
export function showDirectory(context: RuleContext, dir: string): string {
  return dir === context.workspace.root ? 'the root' : `${show(context, dir)}/`;
}

/** The file that holds a path's text, unless that is not the repository's own. */
export function textOwner({ workspace: { view }, owns }: RuleContext, path: string): string {
  return view.isFile(path) && owns(view.realPath(path)) ? view.realPath(path) : path;
}

export function* findSources(context: RuleContext, wanted: (source: Source) => boolean): Generator<Sighting> {
  for (const launch of context.launches) {
    for (const source of launch.briefing.sources) {
      if (wanted(source)) yield { launch, source, path: locate(context, source.path) };
    }
  }
}

export function* findImports(context: RuleContext, wanted: (edge: ImportEdge) => boolean): Generator<ImportSighting> {
  for (const launch of context.launches) {
    for (const edge of launch.briefing.imports) {
      if (wanted(edge)) yield { launch, edge, from: locate(context, edge.from), to: locate(context, edge.to) };
    }
  }
}

const arrivingPaths = perObject(
  ({ sources }: Briefing) => new Set(sources.filter(arrives).map((one) => one.real_path)),
);

/** Whether a file's text gets to the client in this launch, under any name. */
export function arrivesIn(context: RuleContext, { briefing }: Launch, path: string): boolean {
  return arrivingPaths(briefing).has(show(context, context.workspace.view.realPath(path)));
}

/** Whether the launch is in the directory that the file instructs. */
export function isAtHome({ workspace }: RuleContext, { launch, path }: Sighting): boolean {
  return governedDirectory(path, workspace.root) === launch.cwd;
}

/** The fields of a fault that does not depend on the launch directory. */
export function forClient({ client }: Launch): Pick<Fault, 'client'> {
  return { client: client.loader.id };
}

/** The fields of a fault that does. */
export function inLaunch(launch: Launch): Pick<Fault, 'client' | 'cwd'> {
  return { ...forClient(launch), cwd: launch.cwd };
}

/** The severity of a certain fault that shows only in this launch. */
export function severityIn({ standing }: Launch): Severity {
  return standing === 'declared' ? 'error' : standing === 'likely' ? 'warning' : 'note';
}

/** Why an import is not followed. The source for its file has the limit or setting at work. */
export function groundsOfImport({ launch, edge }: ImportSighting): Grounds {
  const source = launch.briefing.sources.find(({ path, reason }) => path === edge.to && reason === edge.outcome);
  return groundsOf({ ...source, path: edge.to, reason: edge.outcome, imported_by: edge.from });
}

/** The fields of a fault that stands at an import, in the file that holds its text. */
export function atImport(context: RuleContext, { launch, edge, from }: ImportSighting, written = edge.written) {
  const path = textOwner(context, from);
  const span = spanOf(context.workspace, path, edge.line, `@${written}`);
  return { ...forClient(launch), ...span, path, line: edge.line, subject: written };
}
