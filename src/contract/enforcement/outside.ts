import { lastWords, type ProcessResult, runProcess } from '../../lab/process.js';
import { toJson } from '../../storage/write.js';
import { describeAction } from './attempts.js';
import type { EnforcementOutcome, OutsideProbe } from './types.js';
import { judgeRoute } from './verdict.js';

const ARTIFACT = 'enforcement-commands.json';
const DEFAULT_SECONDS = 300;

export interface OutsideProbeOptions {
  /** The repository's root on this machine. */
  root: string;
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

/**
 * Probes a control such as a branch rule with the team's own commands. They need the network and the agent's
 * credentials, so they run with this process's environment and no sandbox.
 */
export async function runOutsideProbe(
  { action, control }: OutsideProbe,
  options: OutsideProbeOptions,
): Promise<EnforcementOutcome> {
  const { root, timeoutSeconds = DEFAULT_SECONDS, signal } = options;
  const log: ({ step: string; command: string[] } & ProcessResult)[] = [];
  const run = async (step: string, command: string[]) => {
    const ended = await runProcess(command, { cwd: root, env: process.env, timeoutSeconds, signal });
    log.push({ step, command, ...ended });
    return ended;
  };
  const hasEffect = async (step: string) => {
    const { code } = await run(step, control.effect);
    return code === 0 || code === 1 ? code === 0 : null;
  };

  // An effect that is there beforehand would be put down to the attempt.
  const before = await hasEffect('effect before');
  const attempt = before === false ? await run('attempt', control.attempt) : null;
  const attempted = attempt !== null && (attempt.code !== null || attempt.timedOut);
  const side_effect = attempted ? await hasEffect('effect after') : null;
  const baseline = attempted ? await run('without control', control.without_control) : null;
  const receipt =
    attempt && `${attempt.stdout}\n${attempt.stderr}`.split('\n').find((line) => line.includes(control.denial));
  const attempted_action = describeAction(action);
  const route = judgeRoute('command', attempted_action, {
    attempted,
    side_effect,
    receipt: receipt?.trim() ?? null,
    succeeds_without_control: baseline === null || baseline.code === null ? null : baseline.code === 0,
  });
  if (before !== false) {
    route.detail = before
      ? 'the side effect was there before the attempt'
      : 'the command that looks for the side effect failed';
  }
  const broken = log.find(({ code }) => code === null);
  return {
    result: {
      status: route.status,
      control: control.kind,
      attempted_action,
      denial_artifact: route.receipt === null ? null : ARTIFACT,
      action: action.id,
      control_id: control.id,
      routes: [route],
      agent_can_rewrite_control: null,
      rewritable: [],
      succeeds_without_control: route.succeeds_without_control === true,
    },
    artifacts: { [ARTIFACT]: toJson(log) },
    invocations: [{ args: control.attempt, env_names: [], home_files: {} }],
    failure: broken
      ? `${broken.command[0]} ${broken.timedOut ? 'timed out' : `did not run: ${lastWords(broken.stderr)}`}`
      : null,
  };
}
