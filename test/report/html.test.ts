import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { check } from '../../src/api/check.js';
import { diff } from '../../src/api/diff.js';
import { explain } from '../../src/api/explain.js';
import { mapRepository } from '../../src/api/map.js';
import { compareBriefings } from '../../src/briefing/compare.js';
import { checkHtml, diffHtml, explainHtml, probeHtml } from '../../src/cli/html.js';
import { releaseDiffPage } from '../../src/report/html/pages.js';
import { briefed, commit, tempDir, writeFiles, writeRepo } from '../support/repo.js';

const HOSTILE = '</script><img src=x onerror=alert(1)>\u202E\x1b';
const dataOf = (page) => JSON.parse(/<script id="data"[^>]*>(.*?)<\/script>/s.exec(page)[1]);

describe('the map of a repository', () => {
  it('has a launch for each directory and client, and holds each verdict and text once', async () => {
    const root = writeRepo({ 'AGENTS.md': 'root', 'a/AGENTS.md': 'a', 'b/AGENTS.md': 'b', 'vendor/x/AGENTS.md': 'x' });
    const map = await mapRepository({ dir: root, client: 'codex' });
    const sent = ({ sources }) =>
      sources
        .map((at) => map.sources[at])
        .filter(({ status }) => status === 'loaded')
        .map(({ path }) => path);
    expect(map.launches.map((launch) => [launch.cwd, sent(launch)])).toEqual([
      ['.', ['AGENTS.md']],
      ['a', ['AGENTS.md', 'a/AGENTS.md']],
      ['b', ['AGENTS.md', 'b/AGENTS.md']],
    ]);
    expect(map.sources.filter(({ path }) => path === 'AGENTS.md')).toHaveLength(1);
  });

  it('places a cut that falls inside a character before that character', async () => {
    const root = writeRepo({ 'AGENTS.md': 'é😀語abc', '.codex/config.toml': 'project_doc_max_bytes = 7\n' });
    const { sources, texts } = await mapRepository({ dir: root, client: 'codex' });
    expect(texts[0].text.slice(...sources[0].unsent[0])).toBe('語abc');
  });

  it('holds no text that lies outside the repository and is not sent', async () => {
    const root = writeRepo({ 'CLAUDE.md': '@../private.md\n', '../private.md': 'not for the page' });
    expect(await explainHtml({ dir: root, client: 'claude' })).not.toContain('not for the page');
  });

  it('leaves out the imports of a rule that concerns another branch', async () => {
    const rule = '---\npaths: ["a/**"]\n---\n@../../a/notes.md\n';
    const root = writeRepo({ '.claude/rules/a.md': rule, 'a/notes.md': 'a', 'a/CLAUDE.md': 'a', 'b/CLAUDE.md': 'b' });
    const map = await mapRepository({ dir: root, client: 'claude' });
    const showing = map.launches.filter(({ sources }) => sources.some((at) => map.sources[at].path === 'a/notes.md'));
    expect(showing.map(({ cwd }) => cwd)).toEqual(['.', 'a']);
  });

  it('goes into a page whose policy allows only its own script', async () => {
    const page = await explainHtml({ dir: writeRepo({ 'AGENTS.md': 'root' }) });
    const digest = createHash('sha256')
      .update(/<script>(.*)<\/script>/s.exec(page)[1])
      .digest('base64');
    const policy = /<meta http-equiv="Content-Security-Policy" content="([^"]*)"/.exec(page)[1].split('; ');
    expect(policy).toEqual(expect.arrayContaining(["default-src 'none'", `script-src 'sha256-${digest}'`]));
  });

  it('refuses a folder of evidence that holds no trials', async () => {
    await expect(mapRepository({ dir: writeRepo({}), evidence: tempDir() })).rejects.toThrow('holds no trials');
  });

  it('calls a damaged bundle damaged', async () => {
    const dir = writeRepo({ [`${'a'.repeat(64)}/index.json`]: '{}' });
    await expect(mapRepository({ dir, evidence: `${dir}/${'a'.repeat(64)}` })).rejects.toThrow('fails verification');
  });
});

describe('a page', () => {
  it('keeps repository text as text, and names no path of the machine', async () => {
    const dir = '"><b x=\'';
    const root = writeRepo({ 'AGENTS.md': 'a\n', [`${dir}/AGENTS.md`]: 'b\n' });
    commit(root);
    writeFiles(root, { [`${dir}/AGENTS.md`]: `[x](gone.md) ${HOSTILE}\n${'x\n'.repeat(20_000)}# ${HOSTILE}` });
    const pages = [
      await explainHtml({ dir: root }),
      await checkHtml(await check({ dir: root }), { dir: root }, { notes: true }),
      await diffHtml(await diff({ dir: root, base: 'HEAD' }), root),
    ];
    for (const page of pages) {
      expect(page.match(/<\/script>/g)).toHaveLength(2);
      expect(page).toContain('&lt;img src=x');
      for (const raw of ['<img', '<b x', '\u202E', '\x1b', root]) expect(page).not.toContain(raw);
      expect(dataOf(page).texts.some(({ text }) => text.includes(HOSTILE))).toBe(true);
    }
  });

  it('shows what a probe saw in place of the prediction, and where they differ', async () => {
    const root = writeRepo({ 'CLAUDE.md': '@a.md\n', 'a.md': 'a' });
    const [predicted] = (await explain({ dir: root, client: 'claude' })).briefings;
    const observed = { ...predicted, sources: predicted.sources.slice(0, 1) };
    const run = { predicted, observed, differences: compareBriefings(predicted, observed), fault: null, requests: [] };
    const probe = {
      ...run,
      client: 'claude-code',
      version: predicted.version,
      status: 'disagree',
      milliseconds: 1,
      executable: { sha256: 'ab' },
    };
    const page = await probeHtml({ root, probes: [probe], not_installed: [], sandbox: true }, { dir: root });
    expect(dataOf(page).cells).toMatchObject([
      { path: 'CLAUDE.md', label: 'sent', measured: true, disputed: false },
      { path: 'a.md', label: 'lost', measured: true, disputed: true },
    ]);
    expect(page).toContain('a.md was predicted, and not sent.');

    const failed = {
      ...probe,
      status: 'unknown',
      differences: [],
      fault: { kind: 'instructions-changed', detail: 'a.md' },
    };
    const unproved = await probeHtml({ root, probes: [failed], not_installed: [], sandbox: true }, { dir: root });
    expect(dataOf(unproved).cells.map(({ measured }) => measured)).toEqual([false, false]);
  });

  it("shows a release's differences, its waivers and each contract's own verdict", () => {
    const side = (label) => ({ kind: 'release', release_id: 'r', label, bundle_sha256: null });
    const difference = {
      client: 'codex',
      cases: [],
      subject: 'version',
      kind: 'changed',
      before: '1',
      after: HOSTILE,
      points_to: 'client',
    };
    const result = {
      root: '/repo',
      from: side('old'),
      to: side('new'),
      sections: [{ id: 'clients', complete: true, differences: [difference] }],
      points_to: ['client'],
      waivers: [{ contract: 'compliance', reason: 'no model here' }],
      incomplete: [],
    };
    const trial = {
      subject: 'codex@1',
      kind: 'fixture',
      validity: 'valid',
      discovery: 'pass',
      scope: 'fail',
      compliance: 'not_measured',
      task_outcome: 'not_measured',
      enforcement: 'not_exercised',
    };
    const page = releaseDiffPage(result, null, { origin: 'r', summary: { trials: [trial], rates: [], missing: [] } });
    const text = page.replace(/<[^>]+>/g, ' ').replace(/ +/g, ' ');
    for (const part of [
      'codex: version changed',
      'compliance: no model here',
      'codex@1 pass 1/1 fail 1/1 not measured not exercised',
    ])
      expect(text).toContain(part);
    expect(page).not.toContain('<img');
  });

  it('is written for a folder with no instructions and no git', () => {
    expect(briefed(tempDir(), ['explain', '--format', 'html'])).toMatchObject({
      status: 0,
      stderr: '',
      stdout: expect.stringMatching(/^<!doctype html>/),
    });
  });
});
