import type {
  ApproveResult,
  PromoteResult,
  QualifyResult,
  RevertResult,
  RollbackResult,
  StatusResult,
  VerifyResult,
} from '../../api/release.js';
import { EVIDENCE_DIR, LOCK_FILE, STORE_DIR } from '../../project/own-output.js';
import { printable } from '../../text/printable.js';
import { count, listOf } from '../../text/words.js';
import { relative, toViewPath } from '../../tree/paths.js';
import { paint, paragraphs, say, sentence, type Terminal, table } from '../terminal.js';
import {
  caveatLines,
  driftCause,
  itemized,
  refusalLines,
  spellClient,
  spellDrift,
  spellRelease,
  spellStages,
  summaryLines,
  waiverLines,
  waiverSentence,
} from './sections.js';

const HISTORY_SHOWN = 20;
const short = (digest: string | null) => digest?.slice(0, 12) ?? '-';

function rows(cells: readonly (readonly string[])[]): string[] {
  return table(cells.map((row) => row.map(printable)));
}

export function renderQualify(result: QualifyResult, terminal: Terminal): string {
  const { status, integrity, behavior, executions } = result;
  const name = spellRelease(result);
  const warnings = integrity.findings.filter(({ severity }) => severity === 'warning').length;
  const clients = [...new Map(executions.map((execution) => [execution.client, execution])).values()];
  const summary = summaryLines(terminal, [
    [
      'candidate',
      result.commit ? `${name} at ${short(result.commit)}${result.dirty ? ', dirty' : ''}` : `${name}, not committed`,
    ],
    ...clients.map(({ client, client_version, binary_sha256 }, index) => [
      index === 0 ? 'clients' : '',
      `${client}@${client_version}${binary_sha256 ? `, binary ${short(binary_sha256)}` : ''}`,
    ]),
    ...(executions.length > 0
      ? [['classes', listOf([...new Set(executions.map(({ cwd_class }) => cwd_class))], 6)]]
      : []),
    [
      'gate one',
      `${integrity.status}${warnings > 0 ? `, with ${count(warnings, 'warning')} that "briefed check" shows` : ''}`,
    ],
    [
      'gate two',
      status === 'shard'
        ? 'judged after the merge'
        : `${behavior.status.replace('_', ' ')}${behavior.gate ? `, ${count(behavior.gate.trials, 'trial')} (negative controls not counted)` : ''}`,
    ],
    ...(result.reused_trials
      ? [['reused', `${count(result.reused_trials, 'trial')} with the same inputs; --fresh runs them again`]]
      : []),
    result.bundle_sha256
      ? ['evidence', `bundle ${short(result.bundle_sha256)}, in ${EVIDENCE_DIR}/`]
      : ['shard', relative(toViewPath(result.root), toViewPath(result.path))],
  ]);
  const next = result.needs_approvals ? '"briefed release approve" for each gate, then ' : '';
  const endings = {
    qualified: `${name} is qualified. Next: ${next}"briefed release promote".`,
    shard: 'This shard is done. When all are, run "briefed release qualify --merge".',
    refused: `${name} is not qualified.`,
  };
  return paragraphs(
    caveatLines(terminal, result),
    summary,
    itemized(terminal, paint(terminal, 'yellow', 'Sent to no client in any execution class:'), result.unreached),
    behavior.gate?.rates.length === 0 &&
      say(terminal, 'No live language model ran, so gate two shows what arrives, and not that it is followed.'),
    itemized(terminal, 'Notes:', behavior.gate?.notes ?? []),
    refusalLines(terminal, result.refusals),
    waiverLines(terminal, result.waivers),
    sentence(terminal, status === 'refused' ? 'red' : 'green', endings[status]),
  );
}

export function renderVerify(result: VerifyResult, terminal: Terminal): string {
  const reports = result.bundles.map((bundle) => {
    const faults = bundle.faults.map(({ path, kind }) => `${kind}: ${path}`);
    if (!bundle.intact)
      return itemized(terminal, paint(terminal, 'red', `${printable(bundle.path)} fails verification:`), faults);
    return [
      sentence(
        terminal,
        'green',
        `Bundle ${short(bundle.bundle_sha256)} of ${bundle.release_id} is intact (${count(bundle.files, 'file')}).`,
      ),
      !bundle.anchored &&
        sentence(
          terminal,
          'yellow',
          `Its folder is not named by its digest, so compare that yourself, or give --digest: ${bundle.bundle_sha256}`,
        ),
      ...itemized(
        terminal,
        paint(terminal, 'red', 'It records a refusal:'),
        bundle.refusals.map(({ message }) => message),
      ),
    ].filter((line) => line !== false);
  });
  const waivers = result.bundles.flatMap((bundle) => bundle.waivers);
  return paragraphs(caveatLines(terminal, result), ...reports, waiverSentence(terminal, waivers));
}

export function renderApprove(result: ApproveResult, terminal: Terminal): string {
  const { approval } = result;
  return paragraphs(
    caveatLines(terminal, result),
    approval && [
      sentence(
        terminal,
        'green',
        `${approval.owner} approves the ${approval.gate} gate of ${spellRelease(result)}, for bundle ${short(approval.bundle_sha256)} alone. The approval is ${approval.signed ? 'signed' : 'unsigned'}.`,
      ),
      say(terminal, `Commit ${result.path}.`),
    ],
    refusalLines(terminal, result.refusals),
    say(terminal, result.notice),
    waiverSentence(terminal, result.waivers),
  );
}

export function renderPromote(result: PromoteResult, terminal: Terminal): string {
  const { status, stages, previous, dry_run } = result;
  const name = spellRelease(result);
  const replaced =
    previous && previous.release_id !== result.release_id ? `, in place of ${spellRelease(previous)}` : '';
  const [passed, next] = [stages.findLast((stage) => stage.passed)?.id, stages.find((stage) => !stage.passed)?.id];
  const endings = {
    promoted: dry_run
      ? `${name} would become the last known good${replaced}. Nothing was written.`
      : `${name} is now the last known good${replaced}. Commit ${LOCK_FILE} and ${STORE_DIR}/.`,
    staged: dry_run
      ? `${name} would pass stage ${passed}. Nothing was written.`
      : `${name} has passed stage ${passed}. Promote again for ${next}.`,
    unchanged: `${name} is the last known good already.`,
    refused: `${name} was not promoted${previous ? `; ${spellRelease(previous)} is still the last known good` : ''}.`,
  };
  return paragraphs(
    caveatLines(terminal, result),
    stages.length > 1 && say(terminal, `Stages: ${spellStages(stages)}`),
    itemized(terminal, 'Approved:', result.approvals?.map(spellApproval) ?? []),
    refusalLines(terminal, result.refusals),
    waiverSentence(terminal, result.waivers),
    sentence(terminal, status === 'refused' ? 'red' : 'green', endings[status]),
  );
}

export function renderRollback(result: RollbackResult, terminal: Terminal): string {
  const { status, steps, verified, graphs } = result;
  const name = spellRelease(result);
  const isDone = status === 'rolled-back' || status === 'unchanged';
  const plan = stepRows(steps);
  const equal = graphs.filter((graph) => graph.equal).length;
  const hashes = `The hashes ${isDone ? 'equal' : 'would equal'} the release's in ${equal} of ${count(graphs.length, 'graph')}.`;
  const endings = {
    'rolled-back': `Rolled back to ${name}, with its behaviour baseline. ${hashes} Review and commit the result.`,
    unchanged: verified
      ? `The working tree is ${name} already. To undo that promotion, say --to previous.`
      : `Nothing more of ${name} can be restored. ${hashes}`,
    planned: `This would roll back to ${name}, with its behaviour baseline. ${hashes} Nothing was written.`,
    refused: `Not rolled back to ${name}. Nothing was written.`,
  };
  return paragraphs(
    caveatLines(terminal, result),
    itemized(
      terminal,
      'Moved since the release, and followed:',
      result.moves.map(({ from, to }) => `${from} is now ${to}`),
    ),
    plan.length > 0 && [isDone ? 'Done:' : 'Plan:', ...plan],
    refusalLines(terminal, result.refusals),
    status !== 'refused' &&
      itemized(terminal, paint(terminal, 'red', 'Still unlike the release:'), result.remaining.map(spellDrift)),
    status !== 'refused' && driftCause(terminal, result.remaining, result),
    status !== 'refused' &&
      result.moves.length > 0 &&
      sentence(
        terminal,
        'yellow',
        'The release names the old places, and so may its text. Run "briefed check", then qualify and promote the result.',
      ),
    status !== 'refused' && itemized(terminal, 'Clients:', result.clients.map(spellClient)),
    waiverSentence(terminal, result.waivers),
    sentence(terminal, status === 'refused' || !verified ? 'red' : 'green', endings[status]),
  );
}

function stepRows(steps: RollbackResult['steps']): string[] {
  return rows(
    steps.map(({ action, path, keys }) => [
      `  ${action.replace('-keys', '')}`,
      `${path}${keys.length > 0 ? `, only ${listOf(keys)}` : ''}`,
    ]),
  );
}

export function renderRevert(result: RevertResult, terminal: Terminal): string {
  const { status, steps, candidate } = result;
  const change = `what ${spellRelease(result)} changed after ${spellRelease(result.previous)}`;
  const endings = {
    reverted: `Undid ${change}. The result, ${candidate?.release_id}, is a new candidate: review and commit it, then qualify and promote it.`,
    unchanged: `Nothing is left to undo of ${change}.`,
    planned: `This would undo ${change}, and give the candidate ${candidate?.release_id}. Nothing was written.`,
    refused: `Did not undo ${change}. Nothing was written.`,
  };
  return paragraphs(
    caveatLines(terminal, result),
    steps.length > 0 && [status === 'reverted' ? 'Done:' : 'Plan:', ...stepRows(steps)],
    refusalLines(terminal, result.refusals),
    waiverSentence(terminal, result.waivers),
    sentence(terminal, status === 'refused' ? 'red' : 'green', endings[status]),
  );
}

export function renderStatus(result: StatusResult, terminal: Terminal): string {
  const { candidate, last_known_good: good, history } = result;
  const summary = summaryLines(terminal, [
    ['candidate', `${spellRelease(candidate)}, ${candidate.state}${candidate.dirty ? ', in a dirty tree' : ''}`],
    ['digest', candidate.candidate_sha256],
    ['stages', spellStages(candidate.stages)],
    ...(candidate.bundle_sha256 ? [['evidence', `bundle ${short(candidate.bundle_sha256)}`]] : []),
    ...candidate.approvals.map((approval) => ['approved', spellApproval(approval)]),
    ['last known good', good ? `${spellRelease(good)}, qualified at ${short(good.commit)}` : 'none yet'],
    ...(result.evidence ? [['its evidence', spellEvidence(result.evidence)]] : []),
    ...(good && result.drift.length + result.untested.length === 0 ? [['drift', 'none']] : []),
  ]);
  const events = rows(
    history
      .slice(-HISTORY_SHOWN)
      .map((event) => [
        `  ${event.at.slice(0, 16).replace('T', ' ')}`,
        event.action === 'rollback' ? 'rollback to' : event.action,
        spellRelease(event),
        event.stage ? `stage ${event.stage}` : '',
      ]),
  );
  return paragraphs(
    caveatLines(terminal, result),
    summary,
    itemized(terminal, paint(terminal, 'yellow', 'Drift from the last known good:'), result.drift.map(spellDrift)),
    driftCause(terminal, result.drift, result),
    result.unrecorded.length > 0 &&
      say(
        terminal,
        `The release does not cover ${count(result.unrecorded.length, 'file')} of skills, sub-agents and settings, since an earlier briefed made it. To cover them, qualify and promote again.`,
      ),
    refusalLines(terminal, result.untested, "The release's trials do not cover this; qualify and promote again:"),
    itemized(terminal, paint(terminal, 'red', 'The snapshot is damaged:'), result.damage),
    refusalLines(
      terminal,
      candidate.refusals,
      candidate.state === 'released' ? 'It would not qualify today:' : 'Before it can be promoted:',
    ),
    itemized(terminal, 'Clients:', result.clients.map(spellClient)),
    events.length > 0 && [
      history.length > HISTORY_SHOWN
        ? `History (the last ${HISTORY_SHOWN} of ${history.length}), in UTC:`
        : 'History, in UTC:',
      ...events,
    ],
    waiverLines(terminal, result.waivers),
  );
}

function spellApproval({ gate, owner, signed }: NonNullable<ApproveResult['approval']>): string {
  return `${gate}, by ${owner} (${signed ? 'signed' : 'unsigned'})`;
}

function spellEvidence({ path, url }: NonNullable<StatusResult['evidence']>): string {
  const places = [path && `in ${EVIDENCE_DIR}/`, url && `an artifact of ${url}`].filter(Boolean);
  return places.join(', and ') || 'not here; it was made outside CI, in the checkout that qualified it';
}
