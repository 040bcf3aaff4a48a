import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { compareWithPublished } from '../../scripts/docs/clients.js';
import { survey } from '../../src/api/survey.js';
import { bisect } from '../../src/probe/bisect.js';
import { findChanges } from '../../src/probe/survey/changes.js';
import { findNewReleases, mergeRows, readSurvey } from '../../src/probe/survey/store.js';
import { renderSurvey, renderSurveyMarkdown } from '../../src/report/survey/text.js';
import { briefed, tempDir, writeRepo } from '../support/repo.js';

const row = (version, answers = { import_hops: 4 }, rest = {}) => ({
  client: 'codex',
  title: 'Codex',
  version,
  sha256: 'a'.repeat(64),
  code_sha256: null,
  date: '2026-01-02',
  answers,
  unknown: [],
  disagreements: [],
  ...rest,
});
const resultOf = (rows, earlier = null) => ({ schema: 'briefed/survey/v1', rows, changes: findChanges(rows, earlier) });

describe('changes', () => {
  test('each release is compared with the one before it', () => {
    const result = resultOf(
      [row('1.10.0', { import_hops: 5 }), row('1.9.0')],
      [row('1.0.0', { import_hops: 0 }), row('1.2.0')],
    );
    const text = renderSurvey(result, { width: 100, color: false });
    expect(text).toContain('codex 1.9.0 to 1.10.0\n    @ imports: 5 hops (was 4 hops)');
    expect(text).toContain('codex 1.2.0 to 1.9.0: no change');
  });

  test('an unanswered question is not a change', () => {
    expect(findChanges([row('1.1.0', { link_copies: 1 })], [row('1.0.0')])).toMatchObject([{ answers: [] }]);
  });

  test('another executable under the same version is noticed', () => {
    expect(findChanges([row('1.0.0', undefined, { sha256: 'b' })], [row('1.0.0')])).toMatchObject([{ rebuilt: true }]);
  });

  test('a release that could not be run does not replace its measurement', () => {
    const failed = (version) => row(version, {}, { sha256: null });
    expect(mergeRows([row('1.0.0')], [failed('1.0.0'), failed('1.1.0')])).toEqual([row('1.0.0'), failed('1.1.0')]);
  });

  test('a later row replaces that of the same version', () => {
    const later = row('1.0.0', { import_hops: 5 });
    expect(mergeRows([row('1.1.0'), row('1.0.0')], [later])).toEqual([later, row('1.1.0')]);
  });
});

test('a release stays new until it agrees with its model', () => {
  const published = ['1.0.0', '1.1.0', '1.2.0', '1.3.0'];
  const earlier = [row('1.0.0'), row('1.1.0', undefined, { disagreements: [{}] })];
  expect(findNewReleases('codex', published, earlier, 5)).toEqual(['1.1.0', '1.2.0', '1.3.0']);
  expect(findNewReleases('codex', published, earlier, 1)).toEqual(['1.3.0']);
  expect(findNewReleases('codex', published, [row('1.3.0')], 5)).toEqual([]);
  expect(findNewReleases('pi', published, earlier, 5)).toEqual(['1.3.0']);
});

test("Markdown puts problems first, and a client's words stay text", () => {
  const unknown = [{ question: 'subagent', detail: 'crashed: <b> | @someone' }];
  const text = renderSurveyMarkdown(resultOf([row('1.0.0', undefined, { unknown })]));
  expect(text).toMatch(/^### Problems\n\n.*crashed: \\<b\\> \\\| `@someone`/);
  expect(text).toContain('| Codex | 1.0.0 | aaaaaaaaaaaaaaaa | 2026-01-02 | unknown |');
});

test('the manual names a difference from the published table', () => {
  const answers = {
    side_by_side: [],
    child_package: ['AGENTS.md', 'child/AGENTS.md'],
    above_root: ['AGENTS.md'],
    all_names: ['AGENTS.override.md'],
  };
  expect(compareWithPublished([row('0.170.0', answers)])).toContainEqual([
    'Codex',
    '0.167.0',
    '0.170.0',
    'AGENTS.md beside CLAUDE.md: neither here; only AGENTS.md in S003.',
  ]);
});

test.each([
  ['{', /is damaged on line 1/],
  ['{"schema":"briefed/probe/v1"}', /is not briefed\/survey\/v1/],
  ['{"schema":"briefed/survey/v2"}', /is briefed\/survey\/v2.*upgrade briefed/],
  [JSON.stringify(resultOf([row('1.0.0', { all_names: 3 })])), /damaged: rows\.0\.answers\.all_names/],
])('a broken earlier result is refused in one line', (text, message) => {
  const path = join(tempDir(), 'survey.json');
  writeFileSync(path, text);
  expect(() => readSurvey(path)).toThrow(message);
});

test('survey refuses bad requests before it runs anything', async () => {
  await expect(survey({ limit: 2 })).rejects.toThrow('add --new-releases');
  await expect(survey({ client: 'codex@0.147.0', newReleases: true })).rejects.toThrow('chooses the versions');
  await expect(survey({ client: 'cursor' })).rejects.toMatchObject({ code: 'not-runnable' });
  await expect(survey({ out: join(tempDir(), 'missing/survey.json') })).rejects.toMatchObject({ code: 'bad-usage' });
});

/** Surveys with a PATH that holds only an npm that lists codex's releases, and has none to install. */
function surveyOffline(...args) {
  const dir = tempDir();
  const npm = `#!/bin/sh\ncase "$*" in view*codex*) echo '["1.0.0","1.1.0"]';; *) echo offline >&2; exit 1;; esac\n`;
  writeFileSync(join(dir, 'npm'), npm, { mode: 0o755 });
  writeFileSync(join(dir, 's.json'), JSON.stringify(resultOf([row('1.0.0')])));
  const options = ['--previous', 's.json', '--out', 's.json', '--no-sandbox'];
  const { status, stdout, stderr } = briefed(dir, ['survey', ...options, ...args], {
    env: { PATH: dir, BRIEFED_CACHE_DIR: dir },
  });
  return { status, stdout, stderr, stored: JSON.parse(readFileSync(join(dir, 's.json'), 'utf8')) };
}

describe.skipIf(process.platform === 'win32')('when a package manager fails', () => {
  test('a client that cannot be listed is unknown, and the others go on', () => {
    const { status, stdout, stored } = surveyOffline('--client', 'crush,pi,codex', '--new-releases');
    expect(status).toBe(1);
    expect(stdout).toMatch(/Whether pi has a new release is unknown: .*\s.*offline/);
    expect(stored.unlisted.map(({ client }) => client)).toEqual(['crush', 'pi']);
    expect(stored.rows.map(({ version }) => version)).toEqual(['1.0.0', '1.1.0']);
  });

  test('that alone fails the survey', () => {
    const { status, stdout } = surveyOffline('--client', 'pi', '--new-releases', '--format', 'markdown');
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^### Problems\n\n- Whether pi.*offline\n$/)]);
  });

  test('the rows before a fatal error are kept, and a pre-release is not said not to exist', () => {
    const { status, stderr, stored } = surveyOffline('--client', 'codex@1.2.0-rc.1,codex@9.0.0', '--install');
    expect([status, stderr]).toEqual([2, expect.stringContaining('codex has no release 9.0.0')]);
    expect(stored.rows[1].unknown[0].detail).toBe('cannot install codex@1.2.0-rc.1: offline');
  });
});

test.each([
  ['codex@0.2.0', 'claude@2.1.226', /follows one client/],
  ['codex@0.2.0', '0.2.0', /name two releases/],
  ['codex@0.10.0', 'v0.9.0', /swap them/],
])('bisect refuses the range %s to %s', async (from, to, message) => {
  await expect(bisect({ dir: writeRepo({}), from, to })).rejects.toThrow(message);
});
