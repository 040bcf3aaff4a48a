// The sentences of a diff, for every format. Each format says how a path and other repository text are written.
import {
  type DiffResult,
  type DiffSide,
  type Effect,
  gravityOf,
  type LaunchDifference,
  type SourceState,
} from '../api/diff.js';
import { count, formatNumber, listOf } from '../text/words.js';
import { sayDirectory, sayReason } from './reasons.js';
import { titleOf } from './situation.js';

export interface Voice {
  path(text: string): string;
  text(text: string): string;
}

const MOST_NAMED = 4;
const HASH_NAMES = { sources: 'raw bytes', graph: 'graph', settings: 'settings', effective: 'effective text' } as const;

export function isLoss(effect: Effect): boolean {
  return gravityOf(effect) === 2;
}

export function sayComparison({ before, after, clients }: DiffResult): string {
  const spell = ({ revision, commit }: DiffSide) => {
    if (commit === null) return 'the working tree';
    return commit.startsWith(revision ?? '') ? commit.slice(0, 10) : `${revision} (${commit.slice(0, 10)})`;
  };
  const moved = clients.filter((pair) => pair.before !== pair.after).map((pair) => `${pair.before} to ${pair.after}`);
  const trees = before.commit === after.commit ? [] : [`${spell(before)} to ${spell(after)}`];
  return `From ${[...trees, ...moved].join(', and from ') || `${clients[0]?.before ?? spell(before)} to itself`}`;
}

export function sayOutcome({ effects, launches, clients, directories }: DiffResult): string {
  const losses = effects.filter(isLoss).length;
  const compared = `${count(clients.length, 'client')} in ${count(directories, 'launch directory', 'launch directories')}`;
  if (clients.length === 0) return 'No client is in use on either side. Name one with --client.';
  if (effects.length === 0 && launches.some(({ moved }) => moved.includes('effective')))
    return `The same files arrive in another order. Compared ${compared}.`;
  if (effects.length === 0) return `Agents are told the same text. Compared ${compared}.`;
  return `${count(effects.length, 'effect')} on what agents are told${losses > 0 ? `, and ${formatNumber(losses)} of them ${losses === 1 ? 'loses' : 'lose'} text` : ''}. Compared ${compared}.`;
}

/** Warnings about the comparison itself. */
export function listCaveats({ diverged, before, launches }: DiffResult): string[] {
  const states = launches.flatMap((launch) => [launch.before, launch.after]);
  const guessed = new Set(
    states.filter(({ basis }) => basis === 'extrapolated').map(({ client, version }) => `${client}@${version}`),
  );
  return [
    diverged
      ? `${before.revision} has commits that the other side lacks, and they show as undone. --merge-base leaves them out.`
      : '',
    guessed.size > 0
      ? `${listOf([...guessed])}: not measured, so the rules of the nearest measured version apply.`
      : '',
  ].filter(Boolean);
}

/** One sentence that a reviewer can act on. */
export function sayEffect(effect: Effect, result: DiffResult, voice: Voice): string {
  const { kind, before, after, file, where } = effect;
  const path = voice.path(effect.path);
  const who = listOf(where.map(({ client }) => titleOf(client)));
  const verb = (stem: string) => (where.length === 1 ? `${stem}s` : stem);
  const place = sayPlaces(effect, result, voice);
  const why = (state: SourceState) => voice.text(sayReason({ ...state, local: false }));
  const headings = (list: readonly string[]) =>
    listOf(
      list.map((heading) => `“${voice.text(heading)}”`),
      MOST_NAMED,
    );
  const cause = result.before.commit === result.after.commit ? 'This version' : 'This change';
  const budget = `${listOf(where.map(({ client }) => `${titleOf(client)}'s`))} budget`;

  if (kind === 'changed') {
    if (before?.scope !== after?.scope)
      return `${path} now applies to ${sayScope(after, voice)}, not ${sayScope(before, voice)}, for ${who}${place}.`;
    if (effect.patch === '') return `${path} is edited, but only in text that ${who} never ${verb('get')}${place}.`;
    const waits = after?.status === 'conditional' ? ` It ${why(after)}.` : '';
    return `${who} ${verb('get')} other text from ${path}${place}.${waits}`;
  }
  if (kind === 'reordered') return `${path} comes at another place in the order for ${who}${place}.`;
  if (kind === 'retimed' && after?.status === 'conditional') return `${path} now ${why(after)}, for ${who}${place}.`;
  if (kind === 'retimed')
    return `${path} now reaches ${who} ${after?.phase === 'launch' ? 'at launch' : 'only once a file is touched'}${place}.`;
  if (kind === 'added')
    return `${who} now ${where.length === 1 ? 'gets' : 'get'} ${after?.status === 'listed' ? 'the name of ' : ''}${path}${place}${after && after.reason !== 'discovered' && !after.cut ? `: ${after.status === 'conditional' ? 'it ' : ''}${why(after)}` : ''}.`;
  if (kind === 'removed') {
    if (after?.status === 'unknown')
      return `Whether ${who} still ${verb('get')} ${path}${place} is not known: ${why(after)}.`;
    if (after?.cut) return `${cause} pushes all of ${path} out of ${budget}${place}.`;
    if (after && after.included_bytes > 0) return `${who} ${verb('get')} ${path} one time fewer${place}.`;
    const reason =
      file === 'deleted'
        ? 'the file is gone'
        : after
          ? `${after.status === 'conditional' ? 'it now ' : ''}${why(after)}`
          : before?.imported_by
            ? `${voice.path(before.imported_by)} no longer brings it in`
            : 'nothing names it any more';
    return `${who} no longer ${verb('get')} ${path}${place}: ${reason}.`;
  }
  if (effect.lost_headings.length > 0)
    return `${cause} pushes ${headings(effect.lost_headings)} of ${path} out of ${budget}${place}.`;
  if (!after?.cut) return `All of ${path} now fits in ${budget}${place}.`;
  if (effect.regained_headings.length > 0)
    return `${cause} brings ${headings(effect.regained_headings)} of ${path} back into ${budget}${place}.`;
  const section = after.cut.section === null ? '' : `, inside ${headings([after.cut.section])}`;
  return `${who} now ${verb('cut')} ${path} at line ${formatNumber(after.cut.line)}${section}${place}.`;
}

function sayScope(state: SourceState | null, voice: Voice): string {
  return state?.scope ? voice.path(state.scope) : 'every file';
}

function sayPlaces({ where }: Effect, { directories: all }: DiffResult, voice: Voice): string {
  const spell = (directories: readonly string[]) => {
    if (all > 1 && directories.length === all) return 'every launch directory';
    return listOf(
      directories.map((dir) => (dir === '.' ? 'the root' : voice.path(`${dir}/`))),
      MOST_NAMED,
    );
  };
  const places = where.map(({ directories }) => spell(directories));
  if (new Set(places).size === 1) return all === 1 && places[0] === 'the root' ? '' : ` in ${places[0]}`;
  const titlesIn = (place: string) =>
    where.filter((_, at) => places[at] === place).map(({ client }) => titleOf(client));
  return ` (${[...new Set(places)].map((place) => `${listOf(titlesIn(place))} in ${place}`).join('; ')})`;
}

/** The frontier and the tokens of an effect. */
export function listFigures({ kind, before, after, token_change: tokens }: Effect): string[] {
  const frontier = (state: SourceState | null) =>
    state?.cut ? `byte ${formatNumber(state.cut.byte)} of ${formatNumber(state.bytes)}` : 'none';
  const line = after?.cut && after.cut.byte > 0 ? `, on line ${formatNumber(after.cut.line)}` : '';
  return [
    kind !== 'changed' && (before?.cut || after?.cut) ? `cut: ${frontier(before)} → ${frontier(after)}${line}` : '',
    tokens === 0 ? '' : `about ${signed(tokens)} ${Math.abs(tokens) === 1 ? 'token' : 'tokens'}`,
  ].filter(Boolean);
}

function signed(value: number): string {
  return `${value > 0 ? '+' : value < 0 ? '−' : ''}${formatNumber(Math.abs(value))}`;
}

export const LAUNCH_HEADING = ['Client', 'Launched in', 'Token change (est.)', 'Budget left', 'What moved'];

/** One row for the launches that are alike. The cells are plain text. */
export function listLaunchRows({ launches }: DiffResult): string[][] {
  const groups = new Map<string, { cells: string[]; places: string[] }>();
  for (const launch of launches.filter(({ moved }) => moved.length > 0)) {
    const cells = [titleOf(launch.client), ...launchFigures(launch)];
    const group = groups.get(cells.join('\n')) ?? { cells, places: [] };
    groups.set(cells.join('\n'), group);
    group.places.push(sayDirectory(launch.cwd) + (launch.target === null ? '' : ` reading ${launch.target}`));
  }
  return [...groups.values()].map(({ cells: [client = '', ...rest], places }) => [client, listOf(places, 2), ...rest]);
}

function launchFigures({ before, after, moved }: LaunchDifference): string[] {
  const change = after.tokens - before.tokens;
  const [was, is] = [before, after].map(({ budget }) =>
    budget ? `${formatNumber(Math.max(0, budget.limit - budget.used))} B` : 'no limit',
  );
  return [
    signed(change),
    was === is ? (after.budget ? (is as string) : '') : `${was} → ${is}`,
    moved.map((name) => HASH_NAMES[name]).join(', '),
  ];
}

export function listSettingChanges({ launches }: DiffResult): string[] {
  const spell = (value: unknown) => (value === null ? 'not set' : JSON.stringify(value));
  const sentences = launches.flatMap(({ client, settings }) =>
    settings.map(
      ({ name, before, after }) => `${titleOf(client)}: ${name} changes from ${spell(before)} to ${spell(after)}.`,
    ),
  );
  return [...new Set(sentences)];
}

/** A file that is merely new or gone is shown by git already, and each patch need be read only once. */
export function patchesToShow(effects: readonly Effect[]): Map<Effect, string[]> {
  const seen = new Set<string>();
  const shown = new Map<Effect, string[]>();
  for (const effect of effects) {
    const { kind, patch } = effect;
    if (!patch || (kind !== 'changed' && kind !== 'truncated') || seen.has(patch)) continue;
    seen.add(patch);
    shown.set(effect, patch.split(/\r?\n/));
  }
  return shown;
}
