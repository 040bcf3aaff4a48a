// The real client shows these rules on the layouts in test/data/measured/qwen-code.jsonl.
// Not modelled: the notes of its automatic memory, `--bare`, and the rules that a glob or grep call brings.

import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { isBlank } from '../../text/decode.js';
import { GLOB_LIMITS, isTameGlob } from '../../text/globs.js';
import { invertRanges } from '../../text/ranges.js';
import { compileIgnore } from '../../tree/gitignore.js';
import { ancestors, basename, chain, child, dirname, isInside, relative } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { listRecursively } from '../../tree/walk.js';
import { activeExtensions } from '../gemini-family/extensions.js';
import { join, takeNewFiles } from '../gemini-family/files.js';
import { expand, type ImportDialect, recordCopies } from '../gemini-family/imports.js';
import { noteUnreadSettings } from '../gemini-family/settings.js';
import type { LoadContext, Loader, Session, Touch } from '../model/loader.js';
import { isUsable, judgeName, judgePlace, readText } from '../model/parts.js';
import { findReferences } from './code.js';
import { offerContext } from './context.js';
import { CONTEXT_KEYS, DEFAULT_NAMES, qwenCodeFacts, SETTINGS_FILE } from './facts.js';
import { findElided, OUTPUT_LIMIT } from './output-limit.js';
import { matchesRule, parseRule, type QwenRule } from './rules.js';
import { type QwenSettings, readQwenSettings } from './settings.js';

const LOCAL_FILE = '.qwen/QWEN.local.md';
const RULES = '.qwen/rules';
const EXTENSION_FILES = {
  manifest: 'qwen-extension.json',
  install: '.qwen-extension-install.json',
  context: 'QWEN.md',
};

export const qwenCodeLoader: Loader = {
  ...qwenCodeFacts,
  launch: (context, ledger) => new QwenSession(context, readQwenSettings(context, ledger), ledger),
};

class QwenSession implements Session {
  readonly #context: LoadContext;
  readonly #settings: QwenSettings;
  readonly #root: string | null;
  readonly #scopedRules: { path: string; rule: QwenRule; scope: string }[] = [];

  constructor(context: LoadContext, settings: QwenSettings, ledger: Ledger) {
    const { view, cwd, trusted } = context;
    const { userDir } = settings;
    this.#context = context;
    this.#settings = settings;
    this.#root = findRoot(view, cwd);
    ledger.projectRoot = this.#root;
    noteUnreadSettings(context, this.#root, SETTINGS_FILE, Object.keys(CONTEXT_KEYS), ledger);

    const extensions = userDir ? activeExtensions(view, userDir, cwd, EXTENSION_FILES) : [];
    const fromExtensions = extensions.flatMap(({ contextFiles }) => contextFiles);
    this.#sendContextFiles(fromExtensions, ledger);
    const ruleDirs = [userDir && child(userDir, 'rules'), trusted ? child(this.#root ?? cwd, RULES) : null];
    for (const dir of new Set(ruleDirs)) if (dir) this.#readRules(dir, ledger);
    for (const { dir } of extensions) this.#readRules(child(dir, 'rules'), ledger, true);
    offerContext(context, settings, ledger);
  }

  #sendContextFiles(fromExtensions: readonly string[], ledger: Ledger): void {
    const { view, cwd, trusted } = this.#context;
    const { userDir, included, importFormat } = this.#settings;
    // The launch directory's language file loads whether or not the folder is trusted.
    const language = [child(cwd, '.qwen'), userDir].map((dir) => dir && child(dir, 'output-language.md'));
    const own = [
      ...this.#search(cwd),
      ...fromExtensions,
      ...language.filter((path) => path && view.exists(path)).slice(0, 1),
    ];
    const further = included.flatMap((dir) => this.#search(dir));
    const local = trusted && this.#root ? [child(this.#root, LOCAL_FILE)] : [];
    const dialect: ImportDialect = {
      references: (bytes, path) => findReferences(view, bytes, path),
      boundary: (path) => findRoot(view, dirname(path)) ?? dirname(path),
      resolvesLinks: false,
      manglesMissing: false,
      tracksFirstFile: true,
      flatMaxDepth: 5,
    };

    for (const path of takeNewFiles(
      view,
      [...own, ...further, ...local].filter((at) => at !== null),
      new Map(),
      ledger,
    )) {
      const copies = expand(view, path, dialect, importFormat);
      const isDefault = [...DEFAULT_NAMES, basename(LOCAL_FILE), 'output-language.md'].includes(basename(path));
      if (userDir && isInside(userDir, path)) recordCopies(copies, ledger, 'user-file');
      else if (further.includes(path) && !own.includes(path))
        recordCopies(copies, ledger, 'configured', { setting: 'context.includeDirectories' });
      else if (isDefault) recordCopies(copies, ledger, 'discovered');
      else recordCopies(copies, ledger, 'configured', { setting: 'context.fileName' });
    }
  }

  /** Name by name: the user's file, then each directory from the root's parent down. `/` is never searched. */
  #search(start: string): string[] {
    const { view, home, trusted } = this.#context;
    const { userDir, names } = this.#settings;
    const last = findRoot(view, start) ?? home;
    const top = last !== null && isInside(dirname(last), start) ? dirname(last) : '/';
    const walked = trusted ? chain(top, start).filter((dir) => dir !== '/') : [];
    const dirs = start === home ? [home] : walked.slice(walked.indexOf(userDir ?? '') + 1);
    return names.flatMap((name) => [...(userDir ? [userDir] : []), ...dirs].map((dir) => join(dir, name)));
  }

  /** An extension may bring only rules that have a scope. */
  #readRules(dir: string, ledger: Ledger, needsScope = false): void {
    const { view } = this.#context;
    for (const path of listRecursively(view, dir, { followLinks: false }).sort()) {
      if (!path.endsWith('.md')) continue;
      if (view.entryKind(path) === 'link') {
        ledger.skip(path, 'link-not-followed');
        continue;
      }
      const bytes = isUsable(view, path, ledger) ? view.read(path) : null;
      if (!bytes) continue;
      const rule = parseRule(bytes);
      const { globs, ignoredKey: key, stripped } = rule;
      if (globs === null) {
        if (needsScope) ledger.skip(path, 'rule-disabled');
        else ledger.send(path, key ? 'scope-ignored' : 'always-on-rule', { stripped, ...(key ? { key } : {}) });
        continue;
      }
      const scope = globs.join(',');
      if (invertRanges(stripped, bytes.length).every((range) => isBlank(bytes.subarray(...range)))) {
        ledger.skip(path, 'empty');
      } else {
        this.#scopedRules.push({ path, rule, scope });
        const verdict: Verdict = globs.every(isTameGlob)
          ? { status: 'conditional', reason: 'awaits-scope', triggers: ['read', 'write'] }
          : { status: 'unknown', reason: 'beyond-limit', limit: GLOB_LIMITS.wildcards };
        ledger.record(path, { ...verdict, scope });
      }
    }
  }

  /** Only rules load late, and only with the result of a file tool that succeeds. A nested QWEN.md never does. */
  touch({ path, trigger, kind, isTrial }: Touch, ledger: Ledger): void {
    if (isTrial) return;
    const { view, cwd } = this.#context;
    const root = this.#root ?? cwd;
    // Qwen refuses to write over a file that it has not read, and by default it lists directories without a file tool.
    const succeeds =
      trigger === 'write'
        ? kind === 'missing'
        : trigger === 'read' && (kind === 'file' || (kind === 'dir' && this.#settings.listsDirectories));
    if (!succeeds || !isInside(root, path) || path === root) return;
    const spellings = [path, view.realPath(path)].filter((at) => isInside(root, at)).map((at) => relative(root, at));
    const matching = this.#scopedRules.filter(({ rule }) => spellings.some((at) => matchesRule(rule, at)));
    if (matching.length === 0 || (trigger === 'read' && kind === 'file' && this.#isIgnored(path))) return;
    const framed = matching.map(({ path: file, rule: { stripped }, scope }) => {
      return { file, scope, stripped, label: relative(root, file), bytes: view.bytes(file) };
    });
    const elided = trigger === 'write' ? findElided(path, framed) : null;
    for (const rule of framed) {
      const { file, scope, stripped, bytes } = rule;
      const gap = elided?.get(rule);
      if (!gap) ledger.send(file, 'target-in-scope', { scope, stripped });
      else {
        // A rule that falls wholly in the gap keeps its verdict from the launch, as conditional.
        const lost = isBlank(bytes.subarray(gap[1])) ? { stripped, cutAt: gap[0] } : { stripped: [...stripped, gap] };
        ledger.send(file, 'over-budget', { scope, limit: OUTPUT_LIMIT, ...lost });
      }
    }
  }

  /** The read tool obeys the launch directory's own ignore files, and not git's. */
  #isIgnored(path: string): boolean {
    const { view, cwd } = this.#context;
    const files = this.#settings.ignoreFiles.map((name) => join(cwd, name)).filter((file) => view.isFile(file));
    return (
      isInside(cwd, path) &&
      files.some((file) => compileIgnore(readText(view, file), true).ignores(relative(cwd, path)))
    );
  }

  whyNot(path: string): Verdict {
    const { view, cwd, trusted } = this.#context;
    const root = this.#root;
    if (path.includes(`/${RULES}/`) || path.endsWith(`/${LOCAL_FILE}`)) {
      const dir = child(root ?? cwd, RULES);
      if (isInside(dir, path) && !path.endsWith('.md')) return skipped('name-not-read');
      if (!trusted && (isInside(dir, path) || (root && path === child(root, LOCAL_FILE)))) return skipped('untrusted');
      if (isInside(dir, path) && view.realPath(path) !== path) return skipped('link-not-followed');
      return skipped(root || path.includes(`/${RULES}/`) ? 'place-not-searched' : 'no-root');
    }
    if (basename(path) === basename(LOCAL_FILE)) return skipped('place-not-searched');
    const misnamed = judgeName(path, this.#settings.names, skipped('name-not-read', { setting: 'context.fileName' }));
    if (misnamed) return misnamed;
    if (!trusted && isInside(dirname(path), cwd)) return skipped('untrusted');
    if (basename(dirname(path)) === '.qwen') return skipped('place-not-searched');
    return judgePlace(path, cwd, root && child(root, '.git'));
  }
}

/** `.git` must be a directory or a file. A link to one does not count. */
function findRoot(view: FileView, start: string): string | null {
  return ancestors(start).find((dir) => ['dir', 'file'].includes(view.entryKind(child(dir, '.git')))) ?? null;
}
