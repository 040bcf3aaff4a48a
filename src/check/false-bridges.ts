// Lines that were written to bring in a file, and that a client sends as they stand.

import { lineLocator } from '../text/lines.js';
import { findFences } from '../text/markdown.js';
import { covers } from '../text/ranges.js';
import { basename, dirname, resolve } from '../tree/paths.js';
import { findBareName, MAIN_FILE } from './bridges.js';
import { readDocument } from './documents.js';
import { remember } from './remember.js';
import type { Fault, RuleContext } from './rule.js';
import { arrivesIn, findSources, forClient, isAtHome, show, textOwner } from './sightings.js';
import { spanOf } from './source-text.js';

/** A file that holds the name of another, without the `@`. */
export function* findBareBridges(context: RuleContext): Generator<Fault> {
  const { workspace } = context;
  const names = remember<ReturnType<typeof findBareName>>();
  for (const { launch, source, path } of findSources(context, (one) => one.status === 'loaded' && !one.imported_by)) {
    const bare = names(source.path, () => {
      const found = findBareName(workspace, path);
      return found && !context.isLinkInGit(path) ? found : null;
    });
    const at = bare && textOwner(context, path);
    if (!bare || !at || arrivesIn(context, launch, `${dirname(at)}/${bare.text}`)) continue;
    const canImport = launch.client.loader.imports !== null;
    const edit = { kind: 'replace', path: at, line: bare.line, from: bare.text, to: `@${bare.text}` } as const;
    yield {
      ...forClient(launch),
      ...spanOf(workspace, at, bare.line, bare.text),
      severity: canImport ? 'error' : 'warning',
      path: at,
      line: bare.line,
      subject: bare.text,
      message: (who) => `This is a file name and not an import, so only the name ${bare.text} reaches ${who}.`,
      remedy: canImport ? `Write @${bare.text}.` : `Make this file a link to ${bare.text}, or move the text here.`,
      fix: canImport ? { description: `Write @${bare.text} in ${show(context, at)}`, edits: [edit] } : undefined,
    };
  }
}

/** An `@path` on a line of its own in the shared file, for a client that has no imports. */
export function* findUnexpandedImports(context: RuleContext): Generator<Fault> {
  const { workspace } = context;
  for (const sighting of findSources(
    context,
    ({ status, path }) => status === 'loaded' && basename(path) === 'AGENTS.md',
  )) {
    const { launch } = sighting;
    if (launch.client.loader.imports !== null || launch.briefing.basis === 'documented' || !isAtHome(context, sighting))
      continue;
    const path = textOwner(context, sighting.path);
    const text = readDocument(workspace, path);
    const lines = [...text.matchAll(/^@(\S+\.md)[ \t]*\r?$/gm)];
    const code = lines.length > 0 ? findFences(text).map(({ range }) => range) : [];
    const lineAt = lineLocator(text);
    for (const { 1: written = '', index } of lines) {
      const target = resolve(dirname(path), written);
      const isJudgedItself = MAIN_FILE.test(target) && dirname(target) === launch.cwd;
      if (isJudgedItself || covers(code, index) || !workspace.view.isFile(target) || arrivesIn(context, launch, target))
        continue;
      yield {
        ...forClient(launch),
        ...spanOf(workspace, path, lineAt(index), `@${written}`),
        severity: 'warning',
        path,
        line: lineAt(index),
        subject: written,
        message: (who) => `${show(context, target)} is never loaded by ${who}: an import is plain text there.`,
        remedy: 'Move the text here, or tell the agent in words when to open that file.',
      };
    }
  }
}
