import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv2020 from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { check } from '../../src/api/check.js';
import { explainRules } from '../../src/api/rules.js';
import { renderAnnotations } from '../../src/report/check/annotations.js';
import { renderCheckMarkdown } from '../../src/report/check/markdown.js';
import { renderSarif } from '../../src/report/check/sarif.js';
import { renderCheck } from '../../src/report/check/text.js';
import { widthOf } from '../../src/text/width.js';
import { briefed, cliEnv, commit, git, PROJECT, tempDir, writeFiles, writeRepo } from '../support/repo.js';
import { filler } from './support.js';

const ALL = { notes: true };
const MARKUP = '<img src=x> [a](http://a.test) @team #12 `x \x1b[31m %0A {0} | *b*';
const ODD = { 'AGENTS.md': `${filler(32_768)}# ${MARKUP}\n`, 'a, b:%\n::error::`x`/CLAUDE.md': 'See @gone.md now\n' };
const oddResult = () => check({ dir: writeRepo(ODD) });

describe('text', () => {
  test('has a frame, a cause and a remedy', () => {
    const { status, stdout } = briefed(writeRepo({ 'CLAUDE.md': '# 規則\n\n参照 @docs/gone.md first.\n' }), ['check']);
    expect(status).toBe(1);
    expect(stdout).toMatchInlineSnapshot(`
      "CLAUDE.md:3:4  error  broken-import
        @docs/gone.md imports nothing for Claude Code: docs/gone.md does not exist.
          3 │ 参照 @docs/gone.md first.
            │      ^^^^^^^^^^^^^
        → Correct the path or remove the import. If it is not meant as one, put it in backticks.

      1 error.
      Checked 1 file in 1 launch directory for claude-code.
      For more on a rule: briefed check --explain broken-import
      "
    `);
  });

  test('cuts a long line around the fault, and lets no control character through', async () => {
    const result = await check({
      dir: writeRepo({ ...ODD, 'CLAUDE.md': `${'word '.repeat(60)}@gone.md ${'more '.repeat(60)}` }),
    });
    const text = renderCheck(result, ALL, { width: 60, color: false });
    const frame = text.split('\n').filter((row) => row.includes('│'));
    const at = frame.findIndex((row) => row.includes('word @gone.md'));
    expect(frame[at + 1].indexOf('^')).toBe(frame[at].indexOf('@'));
    expect(Math.max(...frame.map(widthOf))).toBeLessThanOrEqual(60);
    expect(text).not.toContain('\x1b');
  });
});

test('SARIF is valid by the 2.1.0 schema, and its fingerprints do not depend on the checkout', async () => {
  const schema = JSON.parse(
    readFileSync(join(PROJECT, 'node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json'), 'utf8'),
  );
  const validate = addFormats(new Ajv2020({ strict: false, unicodeRegExp: false })).compile(schema);
  const [text, again] = [await oddResult(), await oddResult()].map((result) =>
    renderSarif(result, explainRules().rules, ALL),
  );
  const log = JSON.parse(text);
  validate(log);
  expect(validate.errors).toBeNull();
  expect(validate({ ...log, runs: [{ ...log.runs[0], results: [{ level: 'grave' }] }] })).toBe(false);
  expect(again).toBe(text);
  const { results, tool } = log.runs[0];
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(
    expect.arrayContaining(['truncated', 'broken-import']),
  );
  expect(
    results.map(({ locations }) => decodeURIComponent(locations[0].physicalLocation.artifactLocation.uri)),
  ).toEqual(expect.arrayContaining(Object.keys(ODD)));
});

test('each annotation is one workflow command', async () => {
  const result = await oddResult();
  const commands = renderAnnotations(result, ALL)
    .split('\n')
    .filter((row) => row.startsWith('::'));
  expect(commands).toHaveLength(result.findings.length);
  for (const command of commands)
    expect(command).toMatch(/^::(?:error|warning|notice) file=[^:,]+,line=\d+(?:,\w+=[^:,]+)*::\S/);
  expect(commands.join()).toContain('%250A');
});

test('Markdown holds no markup, link or mention from the repository', async () => {
  const html = new MarkdownIt({ html: true, linkify: true }).render(renderCheckMarkdown(await oddResult(), ALL));
  expect(new Set(html.match(/<\w+/g))).toEqual(new Set(['<h3', '<ul', '<li', '<strong', '<code', '<br', '<p']));
  expect(html).toContain('&lt;img src=x&gt;');
  expect(html.replace(/<code>.*?<\/code>/g, '')).not.toMatch(/@|#12/);
});

test('the exit code tells errors from warnings and from misuse', () => {
  const dir = writeRepo({ 'agents.md': 'Rules\n' });
  expect(briefed(dir, ['check', '--format', 'json']).json).toMatchObject({ schema: 'briefed/check/v1', passed: true });
  expect(briefed(dir, ['check', '--max-warnings', '0', '--format', 'sarif']).status).toBe(1);
  expect(briefed(dir, ['check', '--explain', 'wrong-case'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('git mv'),
  });
  expect(briefed(dir, ['check', '--explain', 'wrongcase'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"wrong-case"'),
  });
});

/** Runs the Action's script in a shallow clone of `origin`, as a runner would. */
function runAction(origin, given, event = {}) {
  const temp = tempDir();
  git(temp, 'clone', '-q', '--depth=1', `file://${origin}`, 'clone');
  writeFiles(temp, { 'event.json': JSON.stringify(event) });
  const action = parse(readFileSync(join(PROJECT, 'action.yml'), 'utf8'));
  const step = action.runs.steps.find(({ id }) => id === 'check');
  const inputs = Object.entries(step.env).map(([name, value]) => {
    const [, input] = /inputs\.(\S+)/.exec(value);
    return [name, given[input] ?? action.inputs[input].default];
  });
  const runner = {
    GITHUB_ACTION_PATH: PROJECT,
    GITHUB_EVENT_PATH: join(temp, 'event.json'),
    RUNNER_TEMP: temp,
    GITHUB_STEP_SUMMARY: join(temp, 'summary'),
    GITHUB_OUTPUT: join(temp, 'output'),
  };
  const env = cliEnv({ ...Object.fromEntries(inputs), ...runner });
  const options = { cwd: join(temp, 'clone'), env, encoding: 'utf8' };
  const { status, stdout } = spawnSync('bash', ['-eo', 'pipefail', '-c', step.run], options);
  return { status, stdout, summary: readFileSync(runner.GITHUB_STEP_SUMMARY, 'utf8') };
}

test("the Action's script deepens a shallow clone, annotates, summarises and fails", () => {
  const origin = writeRepo({ 'CLAUDE.md': '@old.md\n' });
  const base = commit(origin);
  writeFiles(origin, { 'CLAUDE.md': '@old.md\n@new.md\n' });
  commit(origin);
  const sarif = join(tempDir(), 'out.sarif');
  const { status, stdout, summary } = runAction(origin, { base, 'sarif-file': sarif });

  expect(status).toBe(1);
  expect(stdout.match(/^::error file=CLAUDE.md,line=\d/gm)).toEqual(['::error file=CLAUDE.md,line=2']);
  expect(summary).toContain('1 error introduced');
  expect(JSON.parse(readFileSync(sarif, 'utf8')).runs[0].results).toHaveLength(1);
});

test('--out writes the files that each format would print', () => {
  const dir = writeRepo({ 'CLAUDE.md': '@gone.md\n' });
  const out = join(tempDir(), 'new/reports');
  expect(briefed(dir, ['check', '--format', 'github', '--out', out]).stdout).toMatch(/^::error/);
  for (const [format, ending] of Object.entries({ json: 'json', markdown: 'md', sarif: 'sarif' }))
    expect(readFileSync(join(out, `briefed-check.${ending}`), 'utf8')).toBe(
      briefed(dir, ['check', '--format', format]).stdout,
    );
});

test('the Action does not blame a pull request for what others merged since its event', () => {
  const origin = writeRepo({ 'AGENTS.md': 'Edit `src/a.ts` first.\n', 'src/a.ts': 'a\n', 'web/b.ts': 'b\n' });
  const base = commit(origin);
  git(origin, 'checkout', '-q', '-b', 'topic');
  writeFiles(origin, { 'web/b.ts': 'other\n' });
  const head = commit(origin);
  git(origin, 'checkout', '-q', '-');
  git(origin, 'mv', 'src/a.ts', 'src/c.ts');
  commit(origin);
  git(origin, 'merge', '-q', '--no-ff', '-m', 'merge', 'topic');

  const event = { pull_request: { base: { sha: base }, head: { sha: head } } };
  expect(runAction(origin, { base }, event).status).toBe(0);
  expect(runAction(origin, { base }).status).toBe(1);
});

test('the pre-commit hook fails a commit that only moves a file', () => {
  const [hook] = parse(readFileSync(join(PROJECT, '.pre-commit-hooks.yaml'), 'utf8'));
  const dir = writeRepo({ 'CLAUDE.md': '@a.md\n', 'a.md': 'Rules\n' });
  commit(dir);
  git(dir, 'mv', 'a.md', 'b.md');
  expect(hook).toMatchObject({ always_run: true, pass_filenames: false });
  expect(briefed(dir, hook.entry.split(' ').slice(1))).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('moved to b.md'),
  });
});

test('every rule has its own page in the manual', () => {
  const { rules } = explainRules();
  expect(rules.filter(({ explanation }) => !/^\S[^#]{60}/.test(explanation) || explanation.includes('\n## '))).toEqual(
    [],
  );
  expect(new Set(rules.map(({ explanation }) => explanation)).size).toBe(rules.length);
});
