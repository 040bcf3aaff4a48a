// The pieces that the reports of `init` and `release` share.

import type { ReleaseResult } from '../../api/release/common.js';
import type { Waiver } from '../../manifest/contract-types.js';
import type { ClientState } from '../../release/binaries.js';
import type { Drift } from '../../release/candidate/drift.js';
import type { DriftCause } from '../../release/drift-cause.js';
import type { ReleaseRefusal } from '../../release/refusal.js';
import type { ReleaseName } from '../../release/releases.js';
import { printable } from '../../text/printable.js';
import { stringAt } from '../../text/structured.js';
import { widthOf } from '../../text/width.js';
import { count, listOf } from '../../text/words.js';
import { sayAssumed, sayGaps, sayRecovery } from '../caveats.js';
import { HASH_NAMES } from '../diff/summary.js';
import { paint, paragraphs, say, sentence, type Terminal, wrap } from '../terminal.js';

const MAX_ITEMS = 30;

/** A heading and its items, or nothing when there are none. */
export function itemized(terminal: Terminal, heading: string, items: readonly string[], most = MAX_ITEMS): string[] {
  const rest =
    items.length > most ? [`and ${count(items.length - most, 'more', 'more')}; --format json has them all`] : [];
  const lines = [...items.slice(0, most), ...rest].map((item) => say(terminal, item, '  - '));
  return lines.length > 0 ? [heading, ...lines] : [];
}

/** Labels beside their values. A value with no room there goes on a line of its own. */
export function summaryLines(terminal: Terminal, rows: readonly (readonly string[])[]): string[] {
  const column = Math.max(...rows.map(([label = '']) => label.length)) + 2;
  return rows.map(([label = '', value = '']) => {
    const text = printable(value);
    const fits = text.split(' ').every((word) => column + widthOf(word) <= terminal.width);
    return fits ? wrap(text, terminal.width, label.padEnd(column)) : `${label}\n${wrap(text, terminal.width, '  ')}`;
  });
}

export function spellRelease({ release_id, label }: Pick<ReleaseName, 'release_id' | 'label'>): string {
  return label ? `${release_id} (${label})` : release_id;
}

function spellWaived({ contract, clients }: Waiver): string {
  return `${contract}${clients ? ` for ${listOf(clients)}` : ''}`;
}

export function spellWaiver(waiver: Waiver): string {
  return `${spellWaived(waiver)}: ${waiver.reason}`;
}

export function waiverLines(terminal: Terminal, waivers: readonly Waiver[]): string[] {
  return itemized(terminal, paint(terminal, 'yellow', 'Waived:'), waivers.map(spellWaiver));
}

/** The waivers in one sentence, for an output whose news is something else. */
export function waiverSentence(terminal: Terminal, waivers: readonly Waiver[]): string | false {
  const groups = [...new Set(waivers.map(({ reason }) => reason))].map((reason) => {
    const names = waivers.filter((waiver) => waiver.reason === reason).map(spellWaived);
    return `${listOf([...new Set(names)])} (${reason})`;
  });
  return groups.length > 0 && sentence(terminal, 'yellow', `Waived: ${groups.join('; ')}.`);
}

const INTEGRITY_HINT = 'mend what "briefed check" reports, or accept it for now with "briefed check --update-baseline"';

export function refusalLines(terminal: Terminal, refusals: readonly ReleaseRefusal[], heading = 'Refused:'): string[] {
  return itemized(terminal, paint(terminal, 'red', heading), [
    ...refusals.map(({ message }) => message),
    ...(refusals.some(({ code }) => code === 'integrity') ? [INTEGRITY_HINT] : []),
  ]);
}

/** What stands at the head of a report: a change that was finished first, and what the answer lacks or assumes. */
export function caveatLines(
  terminal: Terminal,
  {
    recovered,
    incomplete = [],
    assumptions,
  }: Pick<ReleaseResult, 'recovered'> & Partial<Pick<ReleaseResult, 'incomplete' | 'assumptions'>>,
): string[] {
  const lines = [...(recovered ? [sayRecovery(recovered)] : []), ...sayGaps(incomplete), ...sayAssumed(assumptions)];
  return lines.map((line) => sentence(terminal, 'yellow', line));
}

export function spellDrift({ kind, subject, change, detail }: Drift): string {
  if (kind !== 'graph') return `${kind} ${subject} ${change}${detail ? `: ${detail}` : ''}`;
  const moved = detail?.split(', ').map((name) => stringAt(HASH_NAMES, name) ?? name);
  return `briefing of ${subject} ${change}${moved ? `: ${moved.join(', ')}` : ''}`;
}

/** What the list of differences leaves open: whether the repository moved, or briefed did. */
export function driftCause(terminal: Terminal, drift: readonly Drift[], cause: DriftCause): string {
  const { model_drift, changed_inputs, released_with } = cause;
  const renew = 'run "briefed release qualify", then "briefed release promote"';
  if (model_drift.length > 0) {
    const heading = `The repository is as it was released, but this briefed resolves it otherwise than ${released_with} did:`;
    return paragraphs(
      itemized(terminal, sentence(terminal, 'yellow', heading), model_drift.map(spellDrift)),
      say(terminal, `The release still holds. To record it as this briefed sees it, ${renew}.`),
    );
  }
  const isUnexplained = drift.length > 0 && drift.every(({ kind, change }) => kind === 'graph' && change === 'changed');
  return paragraphs(
    isUnexplained && itemized(terminal, 'The loaders also consult these, which have changed:', changed_inputs, 10),
    released_with !== null &&
      drift.length > 0 &&
      say(
        terminal,
        `It was released with briefed ${released_with}, whose loader models may account for some of this. To accept it all, ${renew}.`,
      ),
  );
}

export function spellStages(stages: readonly { id: string; passed: boolean }[]): string {
  return stages.map(({ id, passed }) => `${id} (${passed ? 'passed' : 'to do'})`).join(', ');
}

export function spellClient({ client, version, state, other_on_path }: ClientState): string {
  const states: Record<ClientState['state'], string> = {
    matches: 'is installed, with the released digest',
    installed: 'is installed',
    differs: 'is installed, but its digest DIFFERS',
    missing: `is not installed; "briefed clients install ${client}@${version}" fetches it`,
  };
  const other = other_on_path ? `; ${other_on_path}, on PATH, is not the released binary` : '';
  return `${client}@${version} ${states[state]}${other}`;
}
