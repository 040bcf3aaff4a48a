// Copilot Chat in agent mode. The source of each rule is in facts.ts.
import { type Details, type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import type { Reason } from '../../briefing/reasons.js';
import { findCode } from '../../text/markdown.js';
import { covers } from '../../text/ranges.js';
import { basename, child, dirname, isInside, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import type { LoadContext, Loader } from '../model/loader.js';
import { isUsable, judgePlace, readText } from '../model/parts.js';
import { governedDirectory } from '../names.js';
import { offerContext } from './context.js';
import { type SWITCHES, vscodeFacts } from './facts.js';
import { findRules, isForEveryFile, isRuleName, matchesAttached } from './rules.js';
import { type EditorSettings, readEditorSettings } from './settings.js';

/** The files that are always sent, each with its switch. */
const FILES: Record<string, keyof typeof SWITCHES> = {
  '.github/copilot-instructions.md': 'use_instruction_files',
  'AGENTS.md': 'use_agents_md_file',
  'CLAUDE.md': 'use_claude_md_file',
  'CLAUDE.local.md': 'use_claude_md_file',
  '.claude/CLAUDE.md': 'use_claude_md_file',
};
const PERSONAL_FILES: typeof FILES = {
  '.copilot/copilot-instructions.md': 'use_instruction_files',
  '.claude/CLAUDE.md': 'use_claude_md_file',
};

export const vscodeLoader: Loader = {
  ...vscodeFacts,
  launch(context, ledger) {
    const { view, home } = context;
    const settings = readEditorSettings(context, ledger);
    const send = createSender(context, settings);
    const rules = findRules(context, settings.locate('chat.instructionsFilesLocations'));
    const applies = settings.isOn('include_applying_instructions');
    for (const rule of rules) {
      const scope = rule.globs.join(',');
      if (applies && isForEveryFile(rule)) send(ledger, rule.path, 'always-on-rule');
      else ledger.record(rule.path, { status: 'listed', reason: 'on-request', ...(scope && { scope }) });
    }
    const places = [
      ...settings.dirs.map((dir) => [dir, FILES] as const),
      ...(home ? [[home, PERSONAL_FILES] as const] : []),
    ];
    for (const [dir, files] of places) {
      for (const [name, setting] of Object.entries(files)) {
        for (const path of findInAnyCase(view, child(dir, name)).filter((one) => isUsable(view, one, ledger))) {
          if (settings.isOn(setting)) send(ledger, path, dir === home ? 'user-file' : 'discovered');
          else ledger.skip(path, 'excluded', settings.blame(setting));
        }
      }
    }
    if (settings.isOn('use_agents_md_file') && settings.isOn('use_nested_agents_md_files')) {
      for (const path of context.instructionFiles().filter((one) => isNested(one, context.cwd)))
        ledger.record(path, { status: 'listed', reason: 'on-request' });
    }
    ledger.context.push(...offerContext(view, settings));
    return {
      touch({ path, trigger, isTrial }, lazy) {
        if (!applies || trigger !== 'mention' || isTrial) return;
        for (const rule of rules.filter((one) => !isForEveryFile(one) && matchesAttached(one, path)))
          send(lazy, rule.path, 'target-in-scope', { scope: rule.globs.join(',') });
      },
      whyNot: (path) => whyNot(path, context.cwd, settings),
    };
  },
};

function findInAnyCase(view: FileView, path: string): string[] {
  const wanted = basename(path).toLowerCase();
  return view
    .list(dirname(path))
    .flatMap(({ name }) => (name.toLowerCase() === wanted ? child(dirname(path), name) : []));
}

function isNested(path: string, cwd: string): boolean {
  return /\/agents\.md$/i.test(path) && isInside(cwd, path) && dirname(path) !== cwd;
}

/** Sends each text once. Links are followed only from Copilot's own file and from rules. */
function createSender({ view, cwd }: LoadContext, settings: EditorSettings) {
  const senders = new Map<string, string>();
  return function send(ledger: Ledger, path: string, reason: Reason, details: Details = {}): void {
    const text = readText(view, path).trim();
    const twin = senders.get(text) ?? ledger.sentAs(path);
    if (twin !== undefined) {
      if (twin !== path) ledger.skip(path, 'duplicate', { cause: twin });
      return;
    }
    if (!ledger.send(path, reason, details)) return;
    if (ledger.phase === 'launch') senders.set(text, path);
    const hasLinks = isRuleName(path) || basename(path) === 'copilot-instructions.md';
    if (!hasLinks || !settings.isOn('include_referenced_instructions')) return;
    for (const to of listLinks(text).map((link) => resolve(dirname(path), link))) {
      if (view.isFile(to) && (isInside(cwd, to) || isRuleName(to))) send(ledger, to, 'imported', { importedBy: path });
    }
  };
}

function listLinks(text: string): string[] {
  const { ranges } = findCode(text);
  return [...text.matchAll(/(?<!!)\[[^\]\n]{0,512}\]\(([^)\n]{1,1024})\)|#file:([^\s#]+)/g)].flatMap(
    ({ index, 1: link, 2: named }) => (covers(ranges, index) ? [] : (link ?? named ?? [])),
  );
}

function whyNot(path: string, cwd: string, settings: EditorSettings): Verdict {
  const isNamed = Object.keys(FILES).some((name) => path.toLowerCase().endsWith(`/${name.toLowerCase()}`));
  if (!isNamed && !isRuleName(path)) return skipped('name-not-read');
  if (isNested(path, cwd)) return skipped('excluded', settings.blame('use_nested_agents_md_files'));
  const verdict = judgePlace(path, cwd, undefined, governedDirectory(path, '/'));
  return verdict.reason === 'above-launch'
    ? { ...verdict, setting: settings.blame('use_customizations_in_parent_repositories').setting }
    : verdict;
}
