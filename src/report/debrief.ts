import type { DebriefResult } from '../api/debrief.js';
import type { Difference } from '../briefing/compare.js';
import { isSent } from '../briefing/types.js';
import { type RunDifferences, UNKNOWN_FILE } from '../debrief/compare.js';
import type { Debriefed } from '../debrief/review.js';
import { sayDirectory } from '../diagnosis/reasons.js';
import { titleOf } from '../diagnosis/situation.js';
import { UNKNOWN_VERSION } from '../observe/transcripts/recall.js';
import { count, formatNumber, listOf } from '../text/words.js';
import { describeGap } from '../tree/gaps.js';
import { renderContext } from './explain/context.js';
import { sayContextDisagreement } from './probe.js';
import { paint, paragraphs, say, sentence, type Terminal } from './terminal.js';

const MAX_RUNS = 10;
const MAX_REMARKS = 8;

export function renderDebrief(result: DebriefResult, terminal: Terminal, showsAll = false): string {
  const { runs, since, clients, incomplete } = result;
  // With a check, the runs that fail it come before any other.
  const failing = runs.filter(({ release }) => release && release.status !== 'agree');
  const chosen = new Set(showsAll ? runs : (failing.length > 0 ? failing : runs).slice(-MAX_RUNS));
  const hidden = runs.length - chosen.size;
  const none = `No transcript of ${listOf(clients.map(titleOf), 4, 'or')} holds a run here${since ? ` since ${sayTime(since)}` : ''}.`;
  return paragraphs(...[...chosen].map((run) => renderRun(run, result, terminal, showsAll)), [
    say(terminal, runs.length === 0 ? none : sumUp(result)),
    ...(hidden > 0
      ? [sentence(terminal, 'dim', `${count(hidden, 'run is', 'runs are')} not shown; --all shows every run.`)]
      : []),
    ...incomplete.map((gap) => sentence(terminal, 'yellow', `Not everything was read: ${describeGap(gap)}.`)),
  ]);
}

function sumUp({ runs, check }: DebriefResult): string {
  const judged = check ? runs.flatMap(({ release }) => release ?? []) : runs;
  const tally = (wanted: string) => judged.filter(({ status }) => status === wanted).length;
  const unversioned = runs.filter(({ version, release }) => release && version === UNKNOWN_VERSION).length;
  const parts = [
    `${tally('agree')} of ${count(runs.length, 'run')} got what ${check ? `${nameRelease(check)} gives` : 'was predicted'}.`,
    tally('differ') > 0 && `${count(tally('differ'), 'run differs', 'runs differ')}.`,
    tally('unknown') > 0 && `Of ${count(tally('unknown'), 'run')} it is not known.`,
    runs.length > judged.length &&
      `${count(runs.length - judged.length, 'run is', 'runs are')} of a client that is not pinned.`,
    unversioned > 0 && `The version of ${count(unversioned, 'run')} is not recorded, and so was not checked.`,
  ];
  return parts.filter(Boolean).join(' ');
}

function nameRelease({ release_id }: NonNullable<DebriefResult['check']>): string {
  return release_id ? `release ${release_id}` : 'HEAD with its manifest';
}

function renderRun(run: Debriefed, { check }: DebriefResult, terminal: Terminal, showsAll: boolean): string[] {
  const { client, version, observed, commit, recorded, release } = run;
  const remark = (style: 'red' | 'yellow', mark: string) => (text: string) =>
    say(terminal, text, `  ${paint(terminal, style, mark)} `);
  const few = (texts: string[]) =>
    showsAll || texts.length <= MAX_REMARKS
      ? texts
      : [...texts.slice(0, MAX_REMARKS), `There are ${texts.length - MAX_REMARKS} more; --all shows them.`];
  const title = `${titleOf(client)}${version === UNKNOWN_VERSION ? ', version unknown' : ` ${version}`}`;
  const place = `${run.resumed ? 'resumed in' : 'in'} ${sayDirectory(run.cwd)}${commit ? `, at commit ${commit.id.slice(0, 10)}` : ''}`;
  const rows = observed.sources.filter(isSent).map((source) => {
    const { path, real_path, status, bytes, included_bytes, bytes_evidence } = source;
    const at = source.phase === 'lazy' && run.arrivals.find((one) => one.path === real_path)?.at;
    const size =
      bytes_evidence === 'missing'
        ? 'its text is not recorded'
        : status === 'truncated'
          ? `cut at byte ${formatNumber(source.excluded.at(-1)?.[0] ?? 0)} of ${formatNumber(bytes)}`
          : count(included_bytes, 'byte');
    return say(
      terminal,
      `${path}, ${size}`,
      `  ${paint(terminal, 'dim', (at ? sayTime(at).slice(11) : 'launch').padEnd(8))}  `,
    );
  });
  const own = sayDifferences(run);
  const drift = release && check ? sayDifferences(release).filter((text) => !own.includes(text)) : [];
  const isOtherVersion = release?.version && version !== UNKNOWN_VERSION && release.version !== version;
  const doubts = [
    !recorded.launch && 'The transcript does not record what was sent at launch.',
    !commit && 'The commit is not known, so the run is compared with the working tree.',
    run.unread_records > 0 && `${count(run.unread_records, 'record')} could not be read, so more may have arrived.`,
  ];
  return [
    sentence(terminal, 'bold', `${sayTime(run.started_at).slice(0, 16)}  ${title}, ${place}`),
    ...(rows.length === 0 && recorded.launch ? ['  No instruction file was sent.'] : rows),
    ...renderContext(observed.context ?? [], { ...terminal, width: terminal.width - 10 }, false).map(
      (line, at) => `  ${(at === 0 ? 'listed' : '').padEnd(8)}${line}`,
    ),
    ...doubts.flatMap((text) => text || []).map(remark('yellow', '?')),
    ...few(own).map(remark('red', '!')),
    ...(isOtherVersion ? [remark('red', '!')(`The pinned version is ${release.version}.`)] : []),
    ...few(drift).map((text) => remark('red', '!')(`Against ${check && nameRelease(check)}: ${text}`)),
    ...few(
      run.early_edits.map(
        ({ path, rule, edited_at, arrived_at }) =>
          `${path} was edited at ${sayTime(edited_at).slice(11)}, ${arrived_at ? `before ${rule} arrived` : `and ${rule} never arrived`}.`,
      ),
    ).map(remark('yellow', '!')),
  ];
}

function sayDifferences({ differences, context_differences }: RunDifferences): string[] {
  return [...differences.map(sayDifference), ...context_differences.map(sayContextDisagreement)];
}

function sayDifference({ kind, path, before, after }: Difference): string {
  if (path === UNKNOWN_FILE) return 'Instructions were sent that no file holds, in the commit or today.';
  const sentences: Record<Difference['kind'], string> = {
    added: `${path} was ${after?.status === 'listed' ? 'named' : 'sent'}, and not predicted.`,
    removed: `${path} was predicted, and not ${before?.status === 'listed' ? 'named' : 'sent'}.`,
    changed: `${path} was sent with another text.`,
    truncated: `${formatNumber(after?.included_bytes ?? 0)} bytes of ${path} were sent, where ${formatNumber(before?.included_bytes ?? 0)} were predicted.`,
    reordered: `${path} came in another place than predicted.`,
    retimed: `${path} came ${after?.phase === 'lazy' ? 'after a touch, not at launch' : 'at launch, not after a touch'}.`,
  };
  return sentences[kind];
}

/** In local time, as `2026-12-24 09:30:00`. */
function sayTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}
