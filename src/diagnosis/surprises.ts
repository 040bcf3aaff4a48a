// What in a set of briefings a person would not expect, as sentences with their remedies.

import { CONCEALED } from '../briefing/conceal.js';
import type { Reason } from '../briefing/reasons.js';
import { isSent, type SettingsProblem } from '../briefing/types.js';
import { findLoader } from '../clients/select.js';
import { ACTIONS, nameAmong } from '../report/situation.js';
import { count, formatNumber, listOf } from '../text/words.js';
import { basename, relative, resolve } from '../tree/paths.js';
import type { ExplainedBriefing, ExplainedImport, ExplainedSource } from './annotate.js';
import { sayReason, sayRemedy, saySetting, saySharedReason } from './reasons.js';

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
const PATHS_NAMED = 3;
const HEADINGS_NAMED = 5;

/** One sentence, before the clients and files that share it are filled in. */
interface Remark {
  /** Remarks with the same key are said once. */
  key: string;
  rank: number;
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
    .sort((a, b) => a.remark.rank - b.remark.rank)
    .map(({ remark, clients, paths }) =>
      remark.say(listOf(clients), listOf(paths, PATHS_NAMED), paths.length > 1).trim(),
    );
}

function* remarkOn(briefing: ExplainedBriefing): Generator<Remark> {
  const { sources, imports, problems } = briefing;
  yield* problems.map(onProblem);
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
  const plain = (rank: number, say: (who: string) => string): Remark => ({ key: say(''), rank, say });
  if (status === 'truncated' && cut) {
    const lost =
      cut.lost_headings.length > 0
        ? `: ${listOf(cut.lost_headings, HEADINGS_NAMED)}`
        : cut.section
          ? `, in ${cut.section}`
          : '';
    const keeps = `${path} keeps ${formatNumber(source.included_bytes)} of ${count(source.bytes, 'byte')}`;
    return plain(
      0,
      (who) =>
        `${keeps} for ${who} because ${sayReason(source)}; lost from line ${cut.line}${lost}. ${sayRemedy(source, briefing)}`,
    );
  }
  if (holds_only) return onBareName(source);
  if (reason === 'scope-ignored' && isSent(source)) {
    const cause = (many: boolean) => (many ? saySharedReason : sayReason)(source).replace(/^\w+ is always on, /, '');
    return {
      key: cause(false),
      rank: 6,
      path,
      say: (who, what, many) =>
        `${what} ${many ? 'are' : 'is'} always on for ${who}, ${cause(many)}. ${sayRemedy(source, briefing, many)}`,
    };
  }
  if (timesSent > 1 && isSent(source)) {
    return plain(
      7,
      (who) =>
        `${source.real_path} is sent ${timesSent === 2 ? 'twice' : `${timesSent} times`} to ${who}, which wastes ${count(source.bytes * (timesSent - 1), 'byte')}.`,
    );
  }
  if (status === 'unknown' && reason !== 'undocumented') {
    return {
      key: `unknown ${sayReason(source)}`,
      rank: 0,
      say: (who) => `What ${who} would get is not known: ${sayReason(source)}.`,
    };
  }
  if (status === 'conditional') return onOtherTouch(source, briefing);
  // A file above the repository that belongs to another client is none of the reader's concern.
  const isBeyondRepository = path.startsWith('../') && reason === 'above-launch';
  if (status !== 'skipped' || timesSent > 0 || isBeyondRepository || !UNFORESEEN.includes(reason)) return null;
  const rank = reason === 'below-launch' ? 9 : 2 + UNFORESEEN.indexOf(reason) / 100;
  const say = (who: string, what: string, many: boolean) => {
    if (reason === 'below-launch')
      return `${what} never ${many ? 'reach' : 'reaches'} ${who} from here, whatever file is touched. ${many ? 'Start in the directory of the one you need.' : sayRemedy(source)}`;
    return `${what} ${many ? 'do' : 'does'} not reach ${who}: ${(many ? saySharedReason : sayReason)(source)}. ${sayRemedy(source, briefing, many)}`;
  };
  if (reason === 'shadowed') return { key: `shadowed ${basename(source.cause ?? '')}`, rank, path, say };
  const key = sayReason(source) + (reason === 'fallback-disabled' ? sayRemedy(source, briefing) : '');
  return { key, rank, path, say };
}

function onBareName({ path, holds_only: name, is_flattened_link: isLink }: ExplainedSource): Remark {
  const remedy = isLink
    ? 'Git records a link, which this checkout made into text. Set core.symlinks to true and check it out again, or commit an import in its place.'
    : `Write @${name}.`;
  return {
    key: `${name} ${remedy}`,
    rank: 1,
    path,
    say: (who, what, many) =>
      `${what} ${many ? 'hold' : 'holds'} only the name ${name}, so that is all ${many ? 'they tell' : 'it tells'} ${who}. ${remedy}`,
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
  const ways = listOf(
    triggers.map((one) => ACTIONS[one]),
    4,
    'or',
  );
  return {
    key: `other touch ${ways}`,
    rank: 2,
    path,
    say: (who, what, many) =>
      `${what} ${many ? 'do' : 'does'} not reach ${who} after ${ACTIONS[trigger]} ${target}, only after ${ways} such a file.`,
  };
}

function onEncoding({ path, encoding, invalid_byte = 0, status }: ExplainedSource): Remark {
  const fault = encoding === 'invalid-utf-8' ? `is not valid UTF-8 at byte ${formatNumber(invalid_byte)}` : 'is UTF-16';
  const effect = status === 'skipped' ? 'dropped' : encoding === 'invalid-utf-8' ? 'altered' : 'garbled';
  return {
    key: `${path} ${effect}`,
    rank: 3,
    say: (who) => `${path} ${fault}, so it is ${effect} for ${who}. Save it as UTF-8.`,
  };
}

function onImport({ from, line, written, to, outcome, mangled, meant, is_prose }: ExplainedImport): Remark | null {
  const place = `${from}:${line}`;
  if (outcome === 'import-cycle') {
    return {
      key: place,
      rank: 5,
      say: (who) => `${place} imports ${to} in a cycle, so that import adds nothing for ${who}.`,
    };
  }
  if (outcome !== 'import-missing' || (is_prose && !mangled)) return null;
  if (is_prose) {
    return {
      key: 'mangled',
      rank: 8,
      path: `@${written} (${place})`,
      say: (who, what, many) =>
        `${what} ${many ? 'are' : 'is'} taken for ${many ? 'imports' : 'an import'} by ${who} and replaced with an error. Put ${many ? 'them' : 'it'} in backticks.`,
    };
  }
  const respelled = meant && relative(resolve('/a/b/c/d', `${from}/..`), resolve('/a/b/c/d', meant.path));
  const slips = {
    punctuation: 'Put a space after the path.',
    space: 'A path ends at a space, so rename the file.',
    backslash: `Write @${respelled}.`,
    case: `Write @${respelled}.`,
    'from-root': `An import starts from its own file, so write @${respelled}.`,
  };
  if (written === CONCEALED)
    return {
      key: place,
      rank: 4,
      say: (who) => `An import in ${place} leads to no file for ${who}; --show-private quotes it.`,
    };
  const hint = meant ? `, though ${meant.path} does. ${slips[meant.slip]}` : '.';
  return {
    key: `${place} ${written}`,
    rank: 4,
    say: (who) => `@${written} (${place}) imports nothing for ${who}: ${to} does not exist${hint}`,
  };
}

function onProblem({ path, kind, detail, line }: SettingsProblem): Remark {
  const place = line === null ? path : `${path}:${line}`;
  const say = (who: string) =>
    kind === 'not-applied'
      ? `${detail} in ${place} has no effect on ${who} here.`
      : `${place} cannot be used by ${who}: ${detail}. Mend the file.`;
  return { key: say(''), rank: kind === 'not-applied' ? 5 : -1, say };
}

/** A client that gets nothing because the files on its way have other clients' names. */
function* onSilence({ sources, cwd, client }: ExplainedBriefing): Generator<Remark> {
  const isOnTheWay = ({ path }: ExplainedSource) =>
    !path.startsWith('../') && `/${cwd}/`.startsWith(`/${path.slice(0, path.lastIndexOf('/') + 1)}`);
  const unread = sources.find((source) => source.reason === 'name-not-read' && isOnTheWay(source));
  if (
    !unread ||
    sources.some(
      ({ reason, status }) => status === 'unknown' || (UNFORESEEN.includes(reason) && reason !== 'below-launch'),
    )
  )
    return;
  const loader = findLoader(client);
  const ways = [
    unread.since && `upgrade to ${unread.since}`,
    loader?.imports && `add a ${loader.names[0]} that holds @${unread.path}`,
    unread.setting && `add the name to ${saySetting(unread.setting, { client })}`,
  ].filter((way) => typeof way === 'string');
  const remedy = ways.length > 0 ? ` To change that, ${listOf(ways, 3, 'or')}.` : '';
  yield {
    key: `silent ${remedy}`,
    rank: 5,
    say: (who) => `Nothing reaches ${who} at launch, since ${unread.path} is not a name that is read.${remedy}`,
  };
}
