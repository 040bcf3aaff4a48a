import { lastWords } from '../lab/process.js';
import { type Run, runClient } from '../lab/run.js';
import type { Stage } from '../lab/stage.js';
import type { LoaderReport } from '../protocol/driver.js';
import { jsonOf } from '../protocol/json.js';
import { stringAt } from '../text/structured.js';
import { compareVersions } from '../text/versions.js';
import { frameContextOf } from './seen-paths.js';

/**
 * Adds to a run what its client says that it has loaded, at launch and again after the script's steps. That takes a
 * second session, since the one that is measured is started as a script would start it, with one prompt.
 */
export async function withInterview(stage: Stage, run: Run, { isScripted = true } = {}): Promise<Run> {
  const { spec } = run;
  const { interview } = spec.driver;
  if (!interview || run.process.code !== 0 || compareVersions(spec.client.version, interview.since) < 0) return run;
  const questions = Object.entries(interview.questions);
  const asked = questions.map(([question]) => question);
  // A live language model goes its own way, which no second session would repeat.
  const rounds = run.setup.steps.length > 0 && isScripted ? ['before', 'after'] : ['before'];
  const second = await runClient(stage, {
    ...spec,
    respond: undefined,
    adjust: ({ env, homeFiles }, setup) => ({
      env,
      homeFiles,
      args: interview.args(setup),
      prompts: rounds.flatMap((_, round) => (round === 0 ? asked : [setup.prompt, ...asked])),
    }),
  });
  const { stdout, stderr, timedOut } = second.process;
  // Outside a sandbox, each run has its copy and its home in another place.
  const answers = stdout
    .replaceAll(second.setup.home, run.setup.home)
    .replaceAll(second.prefix, run.prefix)
    .split('\n');
  const context = frameContextOf(stage.workspace, run);
  const reports = rounds.flatMap((when, round) =>
    questions.map(([question, read], index): LoaderReport => {
      const raw = stringAt(jsonOf(answers[round * (asked.length + 1) + index]), 'answer');
      const head = { name: `${question.slice(1).replaceAll(' ', '-')}.${when}.txt`, atLaunch: round === 0 };
      return raw === null
        ? { ...head, raw: '', fault: timedOut ? 'it did not answer in time' : lastWords(stderr) }
        : { ...head, raw, ...read(raw, context) };
    }),
  );
  return { ...run, reports: [...run.reports, ...reports] };
}
