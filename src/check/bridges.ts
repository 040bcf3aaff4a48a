// A bridge is a file under one client's name whose job is to bring in the shared instructions.

import type { ClientChoice } from '../clients/model/loader.js';
import { findWay, sayWays } from '../diagnosis/remedy/trial.js';
import type { Need, Way } from '../diagnosis/remedy/ways.js';
import { substanceOf } from '../diagnosis/source-text.js';
import { perObject, remember } from '../memo.js';
import type { Workspace } from '../tree/workspace.js';
import type { Fault, RuleContext } from './rule.js';

/** The files that hold a directory's instructions as a whole. */
export const MAIN_FILE: RegExp = /\/(?:(?:AGENTS|CLAUDE|GEMINI|QWEN)\.md|\.github\/copilot-instructions\.md)$/;

/** The share of a file's lines that one of `others` has too. Generators write one text under several names. */
export function sharedShare(workspace: Workspace, path: string, others: readonly string[]): number {
  const lines = others.length === 0 ? [] : substanceOf(workspace, path);
  const known = new Set(others.flatMap((other) => substanceOf(workspace, other).map(({ text }) => text)));
  return lines.length === 0 ? 0 : lines.filter(({ text }) => known.has(text)).length / lines.length;
}

/** The remedy and the fix for a file that a client does not get. Clients that share the finding share its remedy. */
export function planBridge(
  context: RuleContext,
  client: ClientChoice,
  need: Need,
  cwd = need.dir,
): Pick<Fault, 'remedy' | 'fix'> {
  const { workspace, clients } = context;
  const wayOf = (choice: ClientChoice) =>
    waysIn(context)(`${clients.indexOf(choice)} ${cwd} ${need.path}`, () =>
      findWay(workspace, choice, need, { cwd, others: clients }),
    );
  const way = wayOf(client);
  return {
    remedy: (_, loaders) =>
      sayWays(
        workspace,
        need,
        clients.filter(({ loader }) => loaders.includes(loader)).map((choice) => [choice, wayOf(choice)]),
      ),
    fix: way ? { description: way.description, edits: way.edits } : undefined,
  };
}

const waysIn = perObject((_: RuleContext) => remember<Way | null>());
