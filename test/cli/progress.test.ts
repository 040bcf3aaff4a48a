import { afterEach, expect, test, vi } from 'vitest';
import { withProgress } from '../../src/cli/progress.js';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test.each([
  ['', ['two\n']],
  ['1', ['one\n', 'two\n', 'three\n']],
])('in a pipe with CI=%j, a slow task writes %j', async (ci, expected) => {
  vi.useFakeTimers();
  vi.stubEnv('CI', ci);
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  await withProgress(async ({ onProgress }) => {
    onProgress('one');
    onProgress('two');
    vi.advanceTimersByTime(60_000);
    onProgress('three');
  });
  vi.advanceTimersByTime(60_000);
  expect(write.mock.calls.flat()).toEqual(expected);
});
