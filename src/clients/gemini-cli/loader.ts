// The real client shows these rules on the layouts in test/data/measured/gemini-cli.jsonl.
// Not modelled: folders from `--include-directories` or an IDE, and variables from a .env file in settings.
// A mention also matches paths that differ only in case, which is not followed here.

import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import type { Reason } from '../../briefing/reasons.js';
import { valueAt } from '../../text/structured.js';
import { ancestors, chain, child, dirname, isInside, resolve, toNativePath } from '../../tree/paths.js';
import type { ContextFile } from '../context-files.js';
import { activeExtensions, readJson } from '../gemini-family/extensions.js';
import { join, takeNewFiles } from '../gemini-family/files.js';
import { expand, type ImportDialect, recordCopies } from '../gemini-family/imports.js';
import { findBacktickSpans, referenceFinder } from '../gemini-family/references.js';
import type { LoadContext, Loader, Session, Touch } from '../model/loader.js';
import { judgeName, judgePlace } from '../model/parts.js';
import { offerContext, whyNotOffered } from './context.js';
import { DEFAULT_NAME, geminiCliFacts } from './facts.js';
import { findOutputCuts } from './output-limit.js';
import { judgeIgnored, touchedDirectories } from './reach.js';
import { type GeminiSettings, readGeminiSettings } from './settings.js';

const references = referenceFinder(findBacktickSpans);
const EXTENSION_FILES = {
  manifest: 'gemini-extension.json',
  install: '.gemini-extension-install.json',
  context: DEFAULT_NAME,
};

export const geminiCliLoader: Loader = {
  ...geminiCliFacts,
  launch: (context, ledger) => new GeminiSession(context, readGeminiSettings(context, ledger), ledger),
};

class GeminiSession implements Session {
  readonly #context: LoadContext;
  readonly #settings: GeminiSettings;
  readonly #dialect: ImportDialect;
  /** Imports do not count: a nested file that the root imports is sent again when its directory is touched. */
  readonly #launched = new Map<string, string>();

  constructor(context: LoadContext, settings: GeminiSettings, ledger: Ledger) {
    this.#context = context;
    this.#settings = settings;
    this.#dialect = {
      references,
      boundary: (path) => this.#findRoot(dirname(path)) ?? dirname(path),
      resolvesLinks: true,
      manglesMissing: true,
      tracksFirstFile: false,
      flatMaxDepth: Infinity,
    };
    ledger.projectRoot = this.#findRoot(context.cwd);
    // Without a terminal the client exits with status 55. In one, it sends the user's own files and no others.
    if (!context.trusted) ledger.fail('untrusted');
    this.#launch(ledger);
    offerContext(context, settings, ledger);
  }

  #launch(ledger: Ledger): void {
    const { view, cwd } = this.#context;
    const { userDir, workspace, importFormat } = this.#settings;
    const take = (paths: readonly string[]) => takeNewFiles(view, paths, this.#launched, ledger);
    const extensions = userDir ? activeExtensions(view, userDir, cwd, EXTENSION_FILES) : [];

    const global = take(userDir ? this.#namesIn(userDir) : []);
    const fromExtensions = take(extensions.flatMap(({ contextFiles }) => contextFiles).sort());
    // A plain sort of the paths, so Apps/GEMINI.md comes before GEMINI.md, and apps/GEMINI.md after it.
    const project = take(workspace.flatMap((dir) => this.#searchUp(dir, dir))).sort();
    const personal = take(this.#findProjectMemory());

    for (const path of [...global, ...personal, ...fromExtensions, ...project]) {
      const [reason, setting] = project.includes(path) ? this.#whyFound(path) : (['user-file'] as const);
      recordCopies(expand(view, path, this.#dialect, importFormat), ledger, reason, setting ? { setting } : {});
    }
  }

  get lazyNames(): readonly string[] {
    return this.#settings.names;
  }

  touch(touch: Touch, ledger: Ledger): void {
    const context = this.#context;
    const seen = new Map(this.#launched);
    const candidates = touchedDirectories(context, this.#settings, touch).flatMap((dir) => {
      const tops = this.#settings.workspace.filter((top) => isInside(top, dir));
      const nearest = tops.sort((a, b) => b.length - a.length)[0];
      return nearest === undefined ? [] : this.#searchUp(dir, nearest);
    });
    const isNew = (path: string) =>
      context.view.entryKind(path) !== 'missing' && seen.get(context.view.realPath(path)) !== path;
    if (!candidates.some(isNew)) return;

    const refusal = judgeIgnored(context, this.#settings, touch);
    if (refusal) {
      for (const path of candidates.filter(isNew)) ledger.record(path, refusal);
      return;
    }
    const replaced = touch.trigger === 'write' ? context.view.realPath(touch.path) : undefined;
    // The format setting does not reach nested files.
    const expansions = takeNewFiles(context.view, candidates, seen, ledger).map((path) =>
      expand(context.view, path, this.#dialect, 'tree', replaced),
    );
    const findCut = findOutputCuts(context, touch, expansions);
    for (const copies of expansions) recordCopies(copies, ledger, 'target-in-directory', {}, findCut);
  }

  whyNotOffered(file: ContextFile): Verdict | null {
    return whyNotOffered(this.#context, file);
  }

  whyNot(path: string): Verdict {
    const { view, cwd } = this.#context;
    const { names, markers } = this.#settings;
    const misnamed = judgeName(path, names, skipped('name-not-read', { setting: 'context.fileName' }));
    if (misnamed) return misnamed;
    // What lies below the launch loads on a touch, unless no tool may go there.
    if (isInside(cwd, path)) return skipped('place-not-searched');
    const root = this.#findRoot(cwd);
    const marker = root && markers.map((name) => resolve(root, name)).find((at) => view.exists(at));
    return judgePlace(path, cwd, marker ?? null);
  }

  #findRoot(start: string): string | null {
    const isMarked = (dir: string) => this.#settings.markers.some((name) => this.#context.view.exists(join(dir, name)));
    return ancestors(start).find(isMarked) ?? null;
  }

  #namesIn(dir: string): string[] {
    return this.#settings.names.map((name) => join(dir, name));
  }

  /** Every name in every directory from the root of `top`, or `top` itself when it has none, down to `dir`. */
  #searchUp(dir: string, top: string): string[] {
    const dirs = chain(this.#findRoot(top) ?? top, dir);
    return dirs.slice(dirs.indexOf(this.#settings.userDir ?? '') + 1).flatMap((at) => this.#namesIn(at));
  }

  #whyFound(path: string): [Reason, string?] {
    if (!path.endsWith(`/${DEFAULT_NAME}`)) return ['configured', 'context.fileName'];
    const isAbove =
      this.#settings.workspace.length === 1 || this.#searchUp(this.#context.cwd, this.#context.cwd).includes(path);
    return isAbove ? ['discovered'] : ['configured', 'context.includeDirectories'];
  }

  /** What the client has noted about this launch directory, in a folder that its registry of projects names. */
  #findProjectMemory(): string[] {
    const { view, cwd } = this.#context;
    const { userDir } = this.#settings;
    const id = userDir && valueAt(readJson(view, child(userDir, 'projects.json')), 'projects', toNativePath(cwd));
    if (!userDir || typeof id !== 'string') return [];
    const dir = resolve(userDir, `tmp/${id}/memory`);
    return view.exists(child(dir, 'MEMORY.md')) ? [child(dir, 'MEMORY.md')] : this.#namesIn(dir);
  }
}
