import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { conceal } from '../briefing/conceal.js';
import { requireDriver } from '../clients/drivers.js';
import { RUNNABLE } from '../clients/runnable.js';
import { annotate, explainBriefing } from '../diagnosis/annotate.js';
import { keepRun } from '../lab/keep.js';
import type { RunOptions } from '../lab/options.js';
import { mapInParallel } from '../lab/parallel.js';
import { requireSandbox } from '../lab/sandbox/sandbox.js';
import type { SandboxId } from '../lab/sandbox/types.js';
import { withStage } from '../lab/stage.js';
import { observe } from '../observe/observe.js';
import { findClients, type Located } from '../probe/locate.js';
import { judgeProbe, type Probe } from '../probe/verdict.js';
import { openSituation, type SituationOptions } from '../project/situation.js';
import { hideFromGit, requireEmptyFolder } from '../storage/out-folder.js';
import { printableJson } from '../text/printable.js';
import { isInGit } from '../tree/git.js';
import { toNativePath } from '../tree/paths.js';

export interface ProbeOptions extends SituationOptions, RunOptions {
  /** The program to run for the one client that is named. */
  bin?: string;
  /** A new or empty folder in which to keep the raw requests, output and reports. */
  out?: string;
  /** Add to each source the text that is sent, private or not. */
  print?: boolean;
  /** Quote files that git would not track, and keep the lines of personal instructions in `out`. */
  showPrivate?: boolean;
}

export interface ProbeResult {
  schema: 'briefed/probe/v1';
  root: string;
  /** False outside git, where the launch directory stands for the root. */
  in_git?: boolean;
  sandbox: boolean;
  sandbox_id?: SandboxId;
  probes: Probe[];
  /** Clients that were not asked for by name and are not on this machine, as `id@version`. */
  not_installed: string[];
  /** The copies made of the repository, and the time that making and removing them took. */
  copying: { copies: number; milliseconds: number };
}

/** Runs the real clients against a local recorder, and compares what they send with the prediction. */
export async function probe(options: ProbeOptions = {}): Promise<ProbeResult> {
  const opened = await openSituation(options, RUNNABLE);
  const { workspace, situation } = opened;
  const { sandbox = true, print, showPrivate = print, signal, onProgress } = options;
  const out = options.out === undefined ? null : requireEmptyFolder(options.out);
  const backEnd = requireSandbox(sandbox);
  const { found, missing } = await findClients(opened, options);

  const needed = [situation.cwd, situation.target ?? situation.cwd];
  const result = await withStage(workspace, { needed, sandbox }, async (stage): Promise<ProbeResult> => {
    let finished = 0;
    const runOne = async ({ choice, client }: Located) => {
      const spec = {
        driver: requireDriver(choice.loader.id),
        client,
        cwd: situation.cwd,
        trusted: situation.trusted,
        declared: choice.declared,
        model: choice.model,
        timeoutSeconds: options.timeout,
        signal,
      };
      const predicted = explainBriefing(workspace, choice, situation, { print });
      onProgress?.(`Running ${client.client}@${client.version} (${finished} of ${found.length} done)`);
      const observation = await observe(stage, spec, { ...situation, withText: print, interviews: true });
      finished++;
      annotate(workspace, observation.briefing, print);
      const verdict = judgeProbe(workspace, predicted, observation);
      if (!showPrivate) for (const briefing of [predicted, observation.briefing]) conceal(workspace, briefing);
      return { observation, probe: verdict };
    };
    const runs = await mapInParallel(found, runOne, options.jobs);
    if (out)
      for (const { observation } of runs) keepRun(out, workspace, observation.run, showPrivate ? String : stage.scrub);
    return {
      schema: 'briefed/probe/v1',
      root: toNativePath(workspace.root),
      in_git: isInGit(workspace),
      sandbox: backEnd !== null,
      ...(backEnd && { sandbox_id: backEnd.id }),
      probes: runs.map((run) => run.probe),
      not_installed: missing,
      copying: stage.copying,
    };
  });
  if (out) {
    writeFileSync(join(out, 'probe.json'), printableJson(result));
    hideFromGit(out);
  }
  return result;
}
