// Replays a workflow as GitHub would run it: each job in a clone and a home of its own, with only artifacts and
// caches passed between them. It stands in for the actions, and for the steps that install programs.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { CLI, cliEnv, git, tempDir } from '../support/repo.js';

const INSTALLS = ['Install briefed', 'Set up the sandbox'];

/** The repository at `origin` on a service of its own. `pullRequests` are the arguments of each `gh pr create`. */
export function hostOf(origin, workflow) {
  const [bin, caches, runner] = [tempDir(), tempDir(), tempDir()];
  const created = join(bin, 'created');
  writeFileSync(created, '');
  writeFileSync(join(bin, 'briefed'), `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`, { mode: 0o755 });
  writeFileSync(join(bin, 'gh'), `#!/bin/sh\n[ "$2" = list ] || echo "$*" >> '${created}'\n`, { mode: 0o755 });
  let runs = 0;
  return {
    pullRequests: () => readFileSync(created, 'utf8').split('\n').filter(Boolean),
    /** Gives each job's result and output. For a pull request, `head` is merged into main first. */
    run(event_name, head) {
      const { env, jobs } = parse(git(origin, 'show', `main:${workflow}`));
      const github = { event_name, ref_name: head ? '1/merge' : 'main', run_id: ++runs, token: 'a-token' };
      const run = { origin, bin, caches, runner, artifacts: tempDir(), env, head };
      const needs = {};
      for (const [name, job] of Object.entries(jobs)) {
        const shards = job.strategy?.matrix.shard ?? [null];
        const context = { github, needs, strategy: { total: shards.length } };
        const parts = evaluate(job.if ?? 'true', context)
          ? shards.map((shard) => runJob(run, job, { ...context, matrix: { shard } }))
          : [];
        const result = parts.length === 0 ? 'skipped' : parts.some(({ failed }) => failed) ? 'failure' : 'success';
        needs[name] = { result, outputs: parts[0]?.outputs ?? {}, log: parts.map(({ log }) => log).join('') };
      }
      return needs;
    },
  };
}

function runJob(run, job, context) {
  // Runners of one pool have the same paths.
  const [work, home, outputs] = ['work', 'home', 'outputs'].map((name) => join(run.runner, name));
  for (const dir of [work, home]) rmSync(dir, { recursive: true, force: true });
  mkdirSync(join(home, '.cache/briefed'), { recursive: true });
  const state = { failed: false, log: '', saves: [] };
  const steps = new Proxy({}, { get: (known, id) => known[id] ?? { outputs: {} } });
  const scope = { ...context, steps, hashFiles: (path) => (existsSync(join(work, path)) ? 'a-hash' : '') };
  const fill = (values = {}) =>
    Object.fromEntries(
      Object.entries(values).map(([key, text]) => [
        key,
        String(text).replace(/\$\{\{.*?\}\}/g, (one) => evaluate(one, scope) ?? ''),
      ]),
    );
  for (const step of job.steps) {
    const isDue = evaluate(step.if ?? 'true', scope) && (!state.failed || step.if?.includes('cancelled'));
    if (!isDue || INSTALLS.includes(step.name)) continue;
    if (step.uses) {
      ACTIONS[step.uses.split('@')[0]]({ ...run, work, home, state, github: context.github }, fill(step.with));
      continue;
    }
    writeFileSync(outputs, '');
    const env = {
      PATH: `${run.bin}:${process.env.PATH}`,
      HOME: home,
      ...{
        GITHUB_OUTPUT: outputs,
        GITHUB_STEP_SUMMARY: join(home, 'summary'),
        GITHUB_REF_NAME: context.github.ref_name,
      },
      ...{ GITHUB_SERVER_URL: 'https://ci.test', GITHUB_REPOSITORY: 'acme/shop', GITHUB_RUN_ID: context.github.run_id },
      ...run.env,
      ...fill(step.env),
    };
    const { status, stdout, stderr } = spawnSync('bash', ['-e', '-c', step.run], { cwd: work, env, encoding: 'utf8' });
    state.failed ||= status !== 0;
    state.log += `$ ${step.run}\n${stdout}${stderr}`;
    if (step.id)
      steps[step.id] = {
        outputs: Object.fromEntries(
          readFileSync(outputs, 'utf8')
            .split('\n')
            .map((line) => line.split('=')),
        ),
      };
  }
  for (const save of state.failed ? [] : state.saves) save();
  return { ...state, outputs: fill(job.outputs) };
}

const copy = (from, to) => existsSync(from) && cpSync(from, to, { recursive: true, preserveTimestamps: true });

const ACTIONS = {
  'actions/setup-node'() {},
  'actions/checkout'({ origin, work, head }) {
    git(dirname(work), 'clone', '--quiet', '--branch', 'main', origin, work);
    git(work, 'checkout', '--quiet', '--detach');
    if (head) git(work, 'merge', '--quiet', '--no-ff', '--no-edit', `origin/${head}`);
    if (head) git(work, 'reset', '--quiet', '--hard', sameMerge(work));
  },
  'actions/cache'({ caches, home, state, head }, { path, 'restore-keys': key }) {
    for (const place of path.trim().split('\n')) {
      const local = place.replace('~', home);
      // The clients are this machine's, and too large to copy.
      if (!place.endsWith('trials')) symlinkSync(join(cliEnv().BRIEFED_CACHE_DIR, place.split('/').at(-1)), local);
      else {
        copy(join(caches, key), local);
        if (!head) state.saves.push(() => copy(local, join(caches, key)));
      }
    }
  },
  'actions/upload-artifact': ({ artifacts, work }, { name, path }) => copy(join(work, path), join(artifacts, name)),
  'actions/download-artifact'({ artifacts, work }, { pattern, path }) {
    for (const shard of [1, 2]) copy(join(artifacts, pattern.replace('*', shard)), join(work, path));
  },
};

/** Every job of a run sees one merge commit, so it is made again with a fixed date. */
function sameMerge(work) {
  const date = '2026-01-01T00:00:00Z';
  const env = cliEnv({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
  const args = ['commit-tree', 'HEAD^{tree}', '-p', 'HEAD^1', '-p', 'HEAD^2', '-m', 'Merge'];
  return spawnSync('git', args, { cwd: work, env, encoding: 'utf8' }).stdout.trim();
}

/** The part of GitHub's expressions that the workflow uses is JavaScript too. */
function evaluate(expression, scope) {
  const code = expression.replace(/^\$\{\{|\}\}$/g, '').replace('job-total', 'total');
  const names = { cancelled: () => false, ...scope };
  return new Function(...Object.keys(names), `return ${code}`)(...Object.values(names));
}
