import { readText } from '../clients/model/parts.js';
import type { Step } from '../protocol/driver.js';
import type { ModelRequest, ToolResult } from '../protocol/exchange.js';
import { jsonOf } from '../protocol/json.js';
import { stringAt } from '../text/structured.js';
import { relative } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { sayFault } from './fault-words.js';
import { lastWords } from './process.js';
import { type Run, timeLimit } from './run.js';
import type { Stage } from './stage.js';

/** Why a run shows nothing certain about what the client loads. */
export type RunFaultKind =
  | 'timed-out'
  | 'crashed'
  | 'no-request'
  | 'no-tool'
  | 'step-failed'
  | 'instructions-changed'
  | 'unexplained-text'
  | 'state-not-reached';

export interface RunFault {
  kind: RunFaultKind;
  /** The time limit, the exit code, the step, the paths or the text concerned. */
  detail: string;
}

/** The requests of the conversation itself, one for each turn. */
export function mainRequests({ exchanges }: Run): ModelRequest[] {
  const byTurn = new Map<number, ModelRequest>();
  for (const { kind, request } of exchanges) {
    if (kind === 'main' && request && !byTurn.has(request.results.length)) byTurn.set(request.results.length, request);
  }
  return [...byTurn.values()];
}

/** The first thing that went wrong with a run, or null. A step that the client refused is for `findFailedStep`. */
export function findFault({ root, view }: Workspace, run: Run): RunFault | null {
  const { process: ended, fingerprints, setup, prefix, spec } = run;
  if (ended.timedOut) return { kind: 'timed-out', detail: `${timeLimit(spec)}` };
  if (ended.code !== 0) return { kind: 'crashed', detail: `${ended.code ?? 'a signal'}` };
  if (mainRequests(run).length === 0) return { kind: 'no-request', detail: '' };
  if (run.unsupported) return { kind: 'no-tool', detail: run.unsupported.kind };
  const written = setup.steps.flatMap((step) =>
    step.kind === 'write' ? view.realPath(step.path.slice(prefix.length)) : [],
  );
  const changed = Object.keys(fingerprints.after).filter(
    (path) => fingerprints.after[path] !== fingerprints.before[path] && !written.includes(path),
  );
  return changed.length > 0
    ? { kind: 'instructions-changed', detail: changed.map((path) => relative(root, path)).join(', ') }
    : null;
}

/** Whether the client itself gave out, as against doing something that spoils the run. */
export function isBreakdown({ kind }: RunFault): boolean {
  return kind === 'timed-out' || kind === 'crashed' || kind === 'no-request';
}

/** What a client said as it broke down. Empty for any other fault, where its output is beside the point. */
export function partingWords(fault: RunFault, { process: ended }: Run): string {
  if (!isBreakdown(fault)) return '';
  if (fault.kind !== 'crashed') return lastWords(ended.stderr);
  // A client that prints JSON events gives its error in the last one, among much else.
  const lastEvent = jsonOf(ended.stdout.trimEnd().split('\n').at(-1));
  return lastWords(stringAt(lastEvent, 'result') || ended.stderr || ended.stdout);
}

/** A fault in one line, for a record that does not keep the client's output beside it. */
export function describeFault(fault: RunFault, run: Run): string {
  return [sayFault(fault), partingWords(fault, run)].filter(Boolean).join(': ');
}

/** Clients exit 0 after a tool fails, so each scripted step has to show that it worked. */
export function findFailedStep({ workspace, scrub }: Pick<Stage, 'workspace' | 'scrub'>, run: Run): RunFault | null {
  if (run.spec.driver.toolless) return null;
  const results = mainRequests(run).at(-1)?.results ?? [];
  for (const [index, step] of run.setup.steps.entries()) {
    const result = results[index];
    if (result && hasWorked(workspace, run, step, result)) continue;
    return {
      kind: 'step-failed',
      detail: `${step.kind}: ${result ? scrub(result.text).trim().replace(/\s+/g, ' ').slice(0, 300) : 'no result was sent'}`,
    };
  }
  return null;
}

function hasWorked({ view }: Workspace, { spec, prefix, changes }: Run, step: Step, result: ToolResult): boolean {
  if (result.failed) return false;
  const path = 'path' in step ? step.path.slice(prefix.length) : '';
  if (step.kind === 'write') return changes.some((change) => change.path === view.realPath(path));
  if (step.kind !== 'read') return !spec.driver.reportsFailure?.(result);
  if (!view.isFile(path)) return false;
  // Words of the file prove the read, whatever its text says about errors. An error message may quote the path.
  const text = view.size(path) > 1024 * 1024 ? '' : readText(view, path);
  const words = /[\0\uFFFD]/.test(text)
    ? []
    : (text.slice(0, 1000).match(/[A-Za-z0-9]{4,40}/g) ?? []).filter((word) => !step.path.includes(word));
  if (words.length > 0 && words.slice(0, 5).every((word) => result.text.includes(word))) return true;
  return !spec.driver.reportsFailure?.(result) && (words.length === 0 || text.length > 8000);
}
