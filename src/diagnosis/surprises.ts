// What in a set of briefings a person would not expect, as sentences with their remedies.

import { CONCEALED } from '../briefing/conceal.js';
import type { Reason } from '../briefing/reasons.js';
import { isSent, type SettingsProblem } from '../briefing/types.js';
import { homeOf } from '../clients/names.js';
import { findLoader } from '../clients/select.js';
import { count, formatNumber, listOf } from '../text/words.js';
import { basename, relative, resolve } from '../tree/paths.js';
import type { ExplainedBriefing, ExplainedImport, ExplainedSource } from './annotate.js';
import { findSilencing } from './annotate.js';
import { listLosses, listRepeats, SEND_PROMPT_ONCE, sayItem } from './context.js';
import { isInHiddenFolder, sayReason, sayRemedy, saySharedReason } from './reasons.js';
import { diagnoseEagerImport, listEagerImports } from './scoping.js';
import { ACTIONS, nameAmong } from './situation.js';
import {
  diagnoseBareName,
  diagnoseEncoding,
  diagnoseImport,
  diagnoseMangled,
  diagnoseUnapplied,
  MEND_IDLE_SETTING,
  MEND_IMPORT,
  MEND_SETTINGS,
} from './slips.js';

/** The reasons for a skipped file that its author would not foresee, the gravest first. */
const UNFORESEEN: readonly Reason[] = [
  'over-budget',
  'too-large',
  'shadowed',
  'import-outside',
  'fallback-disabled',
  'wrong-case',
  'import-depth',
  'import-limit',
  'import-unsupported',
  'link-outside',
  'link-not-followed',
  'link-loop',
  'dangling-link',
  'unreadable',
  'not-a-file',
  'bad-encoding',
  'refused-reference',
  'untrusted',
  'git-ignored',
  'rule-disabled',
  'no-root',
  'above-root',
  'above-launch',
  'below-launch',
];
/** What a remark is about, the gravest first. */
const TOPICS = [
  ...(['bad-settings', 'main-checkout', 'cut', 'dropped', 'unknown', 'bare-name', 'other-touch'] as const),
  ...UNFORESEEN.filter((reason) => reason !== 'below-launch'),
  ...(['encoding', 'broken-import', 'idle-setting', 'import-cycle', 'silence'] as const),
  ...(['unread', 'scope-ignored', 'sent-twice', 'mangled', 'default', 'elsewhere', 'below-launch'] as const),
];
const PATHS_NAMED = 3;
const HEADINGS_NAMED = 5;

/** One sentence, before the clients and files that share it are filled in. */
interface Remark {
  /** Remarks with the same key are said once. */
  key: string;
  topic: (typeof TOPICS)[number];
  path?: string;
  say(who: string, what: string, isPlural: boolean): string;
}

/** The gravest first. They hold repository text, so they have to be escaped for their format. */
export function listSurprises(briefings: readonly ExplainedBriefing[]): string[] {
  const merged = new Map<string, { remark: Remark; clients: string[]; paths: string[] }>();
  for (const briefing of briefings) {
    const byKey = new Map<string, { remark: Remark; paths: Set<string> }>();
    for (const remark of remarkOn(briefing)) {
      const group = byKey.get(remark.key) ?? { remark, paths: new Set() };
      byKey.set(remark.key, group);
      if (remark.path !== undefined) group.paths.add(remark.path);
    }
    for (const [key, { remark, paths }] of byKey) {
      const whole = [key, ...paths].join('\0');
      const group = merged.get(whole) ?? { remark, clients: [], paths: [...paths] };
      merged.set(whole, group);
      group.clients.push(nameAmong(briefing, briefings));
    }
  }
  return [...merged.values()]
    .sort((a, b) => TOPICS.indexOf(a.remark.topic) - TOPICS.indexOf(b.remark.topic))
    .map(({ remark, clients, paths }) =>
      remark.say(listOf(clients), listOf(paths, PATHS_NAMED), paths.length > 1).trim(),
    );
}

function* remarkOn(briefing: ExplainedBriefing): Generator<Remark> {
  const { imports, problems } = briefing;
  const sources = briefing.sources.filter(({ is_left_alone }) => !is_left_alone);
  yield* problems.map((problem) => onProblem(problem, briefing.cwd));
  yield* onSurroundings(briefing);
  const sent = new Map<string, number>();
  for (const { real_path } of sources.filter(isSent)) sent.set(real_path, (sent.get(real_path) ?? 0) + 1);
  const meant = listMeant(briefing);
  for (const source of sources) {
    if (meant.has(source.path) && (source.reason === 'shadowed' || source.reason === 'fallback-disabled')) continue;
    const remark = onSource(source, sent.get(source.real_path) ?? 0, briefing);
    if (remark) yield remark;
    if (source.encoding) yield onEncoding(source);
  }
  for (const edge of imports) {
    const remark = onImport(edge);
    if (remark) yield remark;
  }
  if (sent.size === 0) yield* onSilence(briefing);
}

function onSource(source: ExplainedSource, timesSent: number, briefing: ExplainedBriefing): Remark | null {
  const { path, status, reason, cut, holds_only } = source;
  const plain = (topic: Remark['topic'], say: (who: string) => string): Remark => ({ key: say(''), topic, say });
  if (status === 'truncated' && cut) {
    const lost =
      cut.lost_headings.length > 0
        ? `: ${listOf(cut.lost_headings, HEADINGS_NAMED)}`
        : cut.section
          ? `, in ${cut.section}`
          : '';
    const keeps = `${path} keeps ${formatNumber(source.included_bytes)} of ${count(source.bytes, 'byte')}`;
    return plain(
      'cut',
      (who) =>
        `${keeps} for ${who} because ${sayReason(source)}; lost from line ${cut.line}${lost}. ${source.remedy ?? sayRemedy(source, briefing)}`,
    );
  }
  if (holds_only) return onBareName(source, holds_only, briefing);
  if (source.scope_slip) {
    const { cause, remedy } = source.scope_slip;
    return plain('scope-ignored', (who) => `${path} ${cause.replace('{who}', who)}. ${remedy}`);
  }
  if (reason === 'scope-ignored' && isSent(source)) {
    const cause = (many: boolean) => (many ? saySharedReason : sayReason)(source).replace(/^\w+ is always on, /, '');
    return {
      key: cause(false),
      topic: reason,
      path,
      say: (who, what, many) =>
        `${what} ${many ? 'are' : 'is'} always on for ${who}, ${cause(many)}. ${sayRemedy(source, briefing, many)}`,
    };
  }
  if (timesSent > 1 && isSent(source)) {
    return plain(
      'sent-twice',
      (who) =>
        `${source.real_path} is sent ${timesSent === 2 ? 'twice' : `${timesSent} times`} to ${who}, which wastes ${count(source.bytes * (timesSent - 1), 'byte')}.`,
    );
  }
  if (status === 'unknown' && reason !== 'undocumented') {
    return {
      key: `unknown ${sayReason(source)}`,
      topic: 'unknown',
      say: (who) => `What ${who} would get is not known: ${sayReason(source)}.`,
    };
  }
  if (status === 'conditional') return onOtherTouch(source, briefing);
  // A file above the repository that belongs to another client is none of the reader's concern.
  const isBeyondRepository = path.startsWith('../') && reason === 'above-launch';
  if (status !== 'skipped' || timesSent > 0 || isBeyondRepository || !UNFORESEEN.includes(reason)) return null;
  // That a client does not look below its launch is ordinary, until the work is there. A hidden file with no text is no loss.
  const isAtWork = briefing.target?.startsWith(`${homeOf(path)}/`) || isInHiddenFolder(path);
  if ((reason === 'below-launch' && !isAtWork) || source.remedy === '') return null;
  const sayMend = (many: boolean) =>
    source.remedy === undefined || (many && reason === 'shadowed')
      ? sayRemedy(source, briefing, many)
      : source.remedy.replace('beside it', many ? 'beside each' : '$&');
  const say = (who: string, what: string, many: boolean) => {
    if (reason === 'below-launch')
      return `${what} never ${many ? 'reach' : 'reaches'} ${who} from here, whatever file is touched. ${many ? 'Start in the directory of the one you need.' : sayRemedy(source)}`;
    return `${what} ${many ? 'do' : 'does'} not reach ${who}: ${(many ? saySharedReason : sayReason)(source)}. ${sayMend(many)}`;
  };
  if (reason === 'shadowed') return { key: `shadowed ${basename(source.cause ?? '')}`, topic: reason, path, say };
  const key = sayReason(source) + (source.remedy ?? '');
  return { key, topic: reason, path, say };
}

function onBareName({ path, is_flattened_link }: ExplainedSource, name: string, { client }: ExplainedBriefing): Remark {
  const kind = is_flattened_link ? 'flattened-link' : findLoader(client)?.imports ? 'lacks-at' : 'no-imports';
  const { cause, remedy } = diagnoseBareName(name, kind);
  return {
    key: `${name} ${kind}`,
    topic: 'bare-name',
    path,
    say: (who, what, many) => `${what} ${many ? 'tell' : 'tells'} ${who} only the name ${name}: ${cause}. ${remedy}`,
  };
}

/** The files that a bare name was meant to bring in. The remark on that name says why they are lost. */
function listMeant({ sources }: ExplainedBriefing): Set<string> {
  return new Set(
    sources.flatMap(({ path, holds_only }) => (holds_only ? resolve('/', `${path}/../${holds_only}`).slice(1) : [])),
  );
}

/** A file that covers the target, and that only another way of touching it would load. */
function onOtherTouch(
  { path, scope, triggers }: ExplainedSource,
  { target, trigger }: ExplainedBriefing,
): Remark | null {
  const isCovered = scope?.endsWith('/**') && target?.startsWith(scope.slice(0, -2));
  if (!isCovered || !trigger || !triggers || triggers.includes(trigger)) return null;
  const actions = triggers.map((one) => ACTIONS[one]);
  const ways = listOf(actions, 4, 'or');
  return {
    key: `other touch ${ways}`,
    topic: 'other-touch',
    path,
    say: (who, what, many) =>
      `${what} ${many ? 'do' : 'does'} not reach ${who} after ${ACTIONS[trigger]} ${target}, only after ${ways} such a file.`,
  };
}

function onEncoding({ path, invalid_byte, status }: ExplainedSource): Remark {
  const { cause, remedy } = diagnoseEncoding(invalid_byte ?? null);
  const effect = status === 'skipped' ? 'dropped' : invalid_byte === undefined ? 'garbled' : 'altered';
  const say = (who: string) => `${path} ${cause}, so it is ${effect} for ${who}. ${remedy}`;
  return { key: say(''), topic: 'encoding', say };
}

function onImport({ from, line, written, to, outcome, mangled, meant, is_prose }: ExplainedImport): Remark | null {
  const place = `${from}:${line}`;
  if (outcome === 'import-cycle') {
    const remedy = sayRemedy({ path: to, reason: outcome });
    const say = (who: string) => `${place} imports ${to} in a cycle, so that import adds nothing for ${who}. ${remedy}`;
    return { key: place, topic: outcome, say };
  }
  if (outcome !== 'import-missing' || (is_prose && !mangled)) return null;
  if (is_prose) {
    const say: Remark['say'] = (who, what, many) => {
      const { cause, remedy } = diagnoseMangled(who, many);
      return `${what} ${cause}. ${remedy}`;
    };
    return { key: 'mangled', topic: 'mangled', path: `@${written} (${place})`, say };
  }
  // Paths above the root start with "..", so both ends are resolved from a folder that is deep enough.
  const { cause, remedy } = meant
    ? diagnoseImport(meant.slip, relative(resolve('/a/b/c/d', `${from}/..`), resolve('/a/b/c/d', meant.path)))
    : { cause: `${to} does not exist`, remedy: MEND_IMPORT };
  const say = (who: string) =>
    written === CONCEALED
      ? `An import in ${place} leads to no file for ${who}; --show-private quotes it.`
      : `@${written} (${place}) imports nothing for ${who}: ${cause}. ${remedy}`;
  return { key: `${place} ${written}`, topic: 'broken-import', say };
}

function onProblem({ path, kind, detail, line }: SettingsProblem, cwd: string): Remark {
  const place = line === null ? path : `${path}:${line}`;
  const say = (who: string) => {
    if (kind === 'idle') return `In ${place}, ${detail}. It does nothing for ${who}. ${MEND_IDLE_SETTING}`;
    if (kind !== 'not-applied') return `${place} cannot be used by ${who}: ${detail}. ${MEND_SETTINGS}`;
    const { cause, remedy } = diagnoseUnapplied(detail, path, cwd);
    return `${detail} in ${place} has no effect on ${who} here: ${cause}. ${remedy}`;
  };
  return { key: say(''), topic: kind === 'not-applied' || kind === 'idle' ? 'idle-setting' : 'bad-settings', say };
}

/** What the sources alone do not show. */
function* onSurroundings(briefing: ExplainedBriefing): Generator<Remark> {
  const plain = (topic: Remark['topic'], say: (who: string) => string): Remark => ({ key: say(''), topic, say });
  for (const { kind, say, remedy } of listLosses(briefing)) yield plain(kind, (who) => `${say(who)} ${remedy}`);
  for (const item of briefing.context ?? []) {
    const instead = findLoader(briefing.client)?.addsToPromptBy;
    if (item.reason === 'replaces-prompt' && instead)
      yield plain(
        'default',
        (who) => `${sayItem(item)} replaces the built-in prompt of ${who}. To add text to it, use ${instead}.`,
      );
  }
  for (const { item, path } of listRepeats(briefing))
    yield plain(
      'sent-twice',
      (who) =>
        `${path} is sent twice to ${who}: as instructions, and in the prompt that ${item.setting} sets. ${SEND_PROMPT_ONCE}`,
    );
  for (const source of listEagerImports(briefing)) {
    yield plain('scope-ignored', (who) => {
      const { cause, remedy } = diagnoseEagerImport(source, who);
      return `${cause}. ${remedy}`;
    });
  }
  for (const name of briefing.only_in_main_checkout ?? []) {
    yield plain(
      'main-checkout',
      (who) =>
        `${name} does not reach ${who} in this worktree: git ignores it, so it exists only in the main checkout. Commit it, or copy it into each worktree.`,
    );
  }
}

/** A client that gets nothing because the files on its way have other clients' names. */
function* onSilence(briefing: ExplainedBriefing): Generator<Remark> {
  const unread = findSilencing(briefing);
  const hasOtherCause = ({ reason, status, is_left_alone }: ExplainedSource) =>
    !is_left_alone && (status === 'unknown' || (UNFORESEEN.includes(reason) && reason !== 'below-launch'));
  if (!unread || briefing.sources.some(hasOtherCause)) return;
  yield {
    key: `silent ${unread.remedy}`,
    topic: 'silence',
    say: (who) =>
      `Nothing reaches ${who} at launch, since ${unread.path} is not a name that is read. ${unread.remedy ?? ''}`,
  };
}
