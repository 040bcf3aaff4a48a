// The summaries and figures of a diff, for every format.

import type { DiffResult, DiffSide, Effect, LaunchDifference, SourceState } from '../../api/diff.js';
import { sayDirectory } from '../../diagnosis/reasons.js';
import { titleOf } from '../../diagnosis/situation.js';
import { isLoss } from '../../diff/loss.js';
import { count, formatNumber, listOf } from '../../text/words.js';
import { sayAssumed, sayGaps } from '../caveats.js';
import { joinTwins } from './effects.js';

export const HASH_NAMES = {
  sources: 'raw bytes',
  graph: 'graph',
  settings: 'settings',
  effective: 'effective text',
  context: 'skills and settings',
} as const;

export function sayComparison({ before, after, clients }: DiffResult): string {
  const spell = ({ revision, commit }: DiffSide) => {
    if (commit === null) return 'the working tree';
    return commit.startsWith(revision ?? '') ? commit.slice(0, 10) : `${revision} (${commit.slice(0, 10)})`;
  };
  const moved = clients.filter((pair) => pair.before !== pair.after).map((pair) => `${pair.before} to ${pair.after}`);
  const trees = before.commit === after.commit ? [] : [`${spell(before)} to ${spell(after)}`];
  return `From ${[...trees, ...moved].join(', and from ') || `${clients[0]?.before ?? spell(before)} to itself`}`;
}

export function sayOutcome(result: DiffResult): string {
  const { launches, clients, directories } = result;
  const effects = joinTwins(result).map(({ effect }) => effect);
  const losses = effects.filter(isLoss).length;
  const compared = `${count(clients.length, 'client')} in ${count(directories, 'launch directory', 'launch directories')}`;
  if (!result.compared) return 'Nothing could be compared.';
  if (clients.length === 0) return 'No client is in use on either side. Name one with --client.';
  if (effects.length === 0 && launches.some(({ moved }) => moved.includes('effective')))
    return `The same files arrive in another order. Compared ${compared}.`;
  if (effects.length === 0) return `Agents are told the same text. Compared ${compared}.`;
  return `${count(effects.length, 'effect')} on what agents are told${losses > 0 ? `, and ${formatNumber(losses)} of them ${losses === 1 ? 'loses' : 'lose'} text` : ''}. Compared ${compared}.`;
}

/** Warnings about the comparison itself. */
export function listCaveats({ diverged, before, launches, incomplete, assumptions }: DiffResult): string[] {
  const states = launches.flatMap((launch) => [launch.before, launch.after]);
  const guessed = new Set(
    states.filter(({ basis }) => basis === 'extrapolated').map(({ client, version }) => `${client}@${version}`),
  );
  return [
    ...sayGaps(incomplete),
    ...sayAssumed(assumptions),
    diverged
      ? `${before.revision} has commits that the other side lacks, and they show as undone. --merge-base leaves them out.`
      : '',
    guessed.size > 0
      ? `${listOf([...guessed])}: not measured, so the rules of the nearest measured version apply.`
      : '',
  ].filter(Boolean);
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
    if (!patch || (kind !== 'changed' && (kind !== 'truncated' || effect.context)) || seen.has(patch)) continue;
    seen.add(patch);
    shown.set(effect, patch.split(/\r?\n/));
  }
  return shown;
}
