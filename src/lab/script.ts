import { setTimeout as sleep } from 'node:timers/promises';
import { callFor, type Driver, FULL_CONTEXT, type LaunchSetup, lastReply, type Step } from '../protocol/driver.js';
import type { ModelRequest } from '../protocol/exchange.js';
import type { ExchangeKind, Responder } from './recorder.js';

/** Placed in the prompt, to know the conversation's own requests from a client's others. */
export const PROMPT_MARKER = 'BRIEFED7Q2X';
/** Placed in a prompt that is handed to a sub-agent. */
export const SUBAGENT_MARKER = 'BRIEFED4K9Z';
/** The scripted summary of a conversation, by which the first request after a compaction is known. */
const SUMMARY_MARKER = 'BRIEFED9S3M';
/** Claude Code keeps the last turn out of a summary, so a second one has to stand between that and the touch. */
const IDLE_TURNS: Step[] = [1, 2].map((turn) => ({ kind: 'shell', command: `echo ${turn}` }));
const SUBAGENT_PATIENCE_MS = 15_000;

/** A language model that takes one step a turn and then says that it is done. */
export interface Script {
  classify(request: ModelRequest): ExchangeKind;
  respond: Responder;
  /** The step for which the client offered no tool, if there was one. */
  readonly unsupported: Step | null;
}

export function createScript(driver: Driver, setup: LaunchSetup): Script {
  const steps = driver.toolless ? [] : [...setup.steps, ...(setup.compacts ? IDLE_TURNS : [])];
  let isFull = false;
  let isFinished = false;
  let hasSubagentAsked = false;
  /** The most tool results that a request has held. One with fewer has lost them to a compaction. */
  let progress = 0;
  let unsupported: Step | null =
    (driver.toolless && setup.steps.find(({ kind }) => kind === 'delegate' || kind === 'call')) || null;

  return {
    // The marker alone does not do: a request for a title quotes the prompt. Nor do tools: after the last answer,
    // a client may ask a language model with tools to take notes on the conversation.
    classify({ parts, tools, results }) {
      const says = (marker: string) => parts.some(({ role, text }) => role === 'user' && text.includes(marker));
      if (says(PROMPT_MARKER)) progress = Math.max(progress, results.length);
      if (tools.length === 0 && !driver.toolless) return 'side';
      if (says(SUBAGENT_MARKER) && !says(PROMPT_MARKER)) return 'subagent';
      const hasLostTurns = says(PROMPT_MARKER) && !isFinished && !isFull && results.length < progress;
      if (says(SUMMARY_MARKER) || hasLostTurns) return 'compacted';
      return says(PROMPT_MARKER) && !isFinished && !isFull ? 'main' : 'side';
    },
    async respond({ kind, request }, outgoing) {
      if (kind === 'subagent') hasSubagentAsked = true;
      // The turn is counted from the results in the request, so a retry cannot advance the script.
      const step = kind === 'main' ? steps[request.results.length] : undefined;
      const call = step && callFor(driver, step, request.tools);
      if (step && !call) unsupported = step;
      if (kind === 'main' && !call) isFinished = true;
      // A sub-agent may start in the background, and is ended with the main conversation.
      const awaitsSubagent = kind === 'main' && !step && steps.at(-1)?.kind === 'delegate';
      for (let waited = 0; awaitsSubagent && !hasSubagentAsked && waited < SUBAGENT_PATIENCE_MS; waited += 50) {
        if (outgoing.signal.aborted) return;
        await sleep(50);
      }
      isFull ||= step === IDLE_TURNS.at(-1);
      const text = isFull && kind === 'side' ? SUMMARY_MARKER : 'Done.';
      outgoing.reply(
        call ? { call, ...(isFull && { inputTokens: FULL_CONTEXT }) } : lastReply(driver, request.tools, text),
      );
    },
    get unsupported() {
      return unsupported;
    },
  };
}
