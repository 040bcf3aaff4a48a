// Lines that were written to bring in a file, and that a client sends as they stand.

import type { Loader } from '../clients/model/loader.js';
import { diagnoseBareName } from '../diagnosis/slips.js';
import { findBareName, readDocument, spanOf } from '../diagnosis/source-text.js';
import { remember } from '../memo.js';
import type { Launch } from '../project/launches.js';
import { splitFrontmatter } from '../text/frontmatter.js';
import { lineLocator } from '../text/lines.js';
import { findCode, findComments } from '../text/markdown.js';
import { covers, mergeRanges, type Range } from '../text/ranges.js';
import { basename, dirname, resolve } from '../tree/paths.js';
import { MAIN_FILE } from './bridges.js';
import type { Fault, RuleContext } from './rule.js';
import { arrivesIn, findSources, forClient, isAtHome, show, textOwner } from './sightings.js';

/** A file that holds the name of another, without the `@`. */
export function* findBareBridges(context: RuleContext): Generator<Fault<'unreachable'>> {
  const { workspace } = context;
  const names = remember<ReturnType<typeof findBareName>>();
  for (const { launch, source, path } of findSources(context, (one) => one.status === 'loaded' && !one.imported_by)) {
    const bare = names(source.path, () => {
      const found = findBareName(workspace, path);
      return found && !context.workspace.isLinkInGit(path) ? found : null;
    });
    const at = bare && textOwner(context, path);
    if (!bare || !at || arrivesIn(context, launch, `${dirname(at)}/${bare.text}`)) continue;
    const canImport = launch.client.loader.imports !== null;
    const { cause, remedy } = diagnoseBareName(bare.text, canImport ? 'lacks-at' : 'no-imports');
    const edit = { kind: 'replace', path: at, line: bare.line, from: bare.text, to: `@${bare.text}` } as const;
    yield {
      ...forClient(launch),
      ...spanOf(workspace, at, bare.line, bare.text),
      severity: canImport ? 'error' : 'warning',
      path: at,
      line: bare.line,
      subject: bare.text,
      data: { written: bare.text },
      message: (who) => `Only the name ${bare.text} reaches ${who}: ${cause}.`,
      remedy,
      fix: canImport ? { description: `Write @${bare.text} in ${show(context, at)}`, edits: [edit] } : undefined,
    };
  }
}

/** An `@path.md` on a line of its own, which names a file that is there, and which the client passes over. */
interface Passed {
  launch: Launch;
  target: string;
  written: string;
  place: Pick<Fault, 'client' | 'path' | 'line' | 'column' | 'endColumn' | 'subject'> & { data: { written: string } };
}

/** In the shared file, for a client that has no imports. */
export function* findUnexpandedImports(context: RuleContext): Generator<Fault<'unreachable'>> {
  const concerns = (loader: Loader, name: string) => loader.imports === null && name === 'AGENTS.md';
  for (const { launch, target, place } of findPassedOver(context, concerns)) {
    // A main file in the launch directory has a finding of its own.
    if (MAIN_FILE.test(target) && dirname(target) === launch.cwd) continue;
    yield {
      ...place,
      severity: 'warning',
      message: (who) => `${show(context, target)} is never loaded by ${who}: an import is plain text there.`,
      remedy: 'Move the text here, or tell the agent in words when to open that file.',
    };
  }
}

/** In a client's own file, where the path is spelled in a way that its parser does not take. */
export function* findUnparsedImports(context: RuleContext): Generator<Fault<'broken-import'>> {
  const concerns = (loader: Loader, name: string) => loader.imports !== null && name === basename(loader.names[0]);
  for (const { written, place } of findPassedOver(context, concerns)) {
    const needsDot = !/^[A-Za-z./]/.test(written);
    const edit = {
      kind: 'replace',
      path: place.path,
      line: place.line,
      from: `@${written}`,
      to: `@./${written}`,
    } as const;
    yield {
      ...place,
      message: (who) =>
        `@${written} is not taken for an import by ${who}${needsDot ? ': a path cannot start with that character' : ' where it stands'}.`,
      remedy: needsDot
        ? `Write @./${written}.`
        : 'Give it a paragraph of its own, outside any HTML, in a file without a byte order mark.',
      fix: needsDot
        ? { description: `Import @./${written} in ${show(context, place.path)}`, edits: [edit] }
        : undefined,
    };
  }
}

function* findPassedOver(context: RuleContext, concerns: (loader: Loader, name: string) => boolean): Generator<Passed> {
  const { workspace } = context;
  for (const sighting of findSources(context, ({ status }) => status === 'loaded')) {
    const { launch, source } = sighting;
    const { basis, imports } = launch.briefing;
    if (
      !concerns(launch.client.loader, basename(source.path)) ||
      basis === 'documented' ||
      !isAtHome(context, sighting)
    )
      continue;
    const path = textOwner(context, sighting.path);
    const text = readDocument(workspace, path);
    const lineAt = lineLocator(text);
    let quoted: Range[] | undefined;
    for (const { 1: written = '', index } of text.matchAll(/^@(\S+\.md)[ \t]*\r?$/gm)) {
      const target = resolve(dirname(path), written);
      if (!workspace.view.isFile(target) || arrivesIn(context, launch, target)) continue;
      quoted ??= findQuoted(text);
      const isSeen = imports.some((edge) => edge.written === written);
      if (isSeen || covers(quoted, index)) continue;
      const line = lineAt(index);
      const place = {
        ...forClient(launch),
        ...spanOf(workspace, path, line, `@${written}`),
        path,
        line,
        subject: written,
        data: { written },
      };
      yield { launch, target, written, place };
    }
  }
}

/** Frontmatter, code and comments, where an import is not meant to work. */
function findQuoted(text: string): Range[] {
  const head: Range = [0, splitFrontmatter(text)?.end ?? 0];
  return mergeRanges([head, ...findCode(text).ranges, ...findComments(text)]);
}
