// The words that the terminal and the page put in a cell, and what each means.

/** Reasons for which a client would not be expected to load a file in this situation. */
export const NOT_MEANT: ReadonlySet<string> = new Set([
  'name-not-read',
  'place-not-searched',
  'below-launch',
  'off-path',
  'above-root',
  'above-launch',
  'no-root',
  'worktree-owner',
  'empty',
  'excluded',
  'manual',
]);

export const MARKS: Readonly<Record<string, string>> = {
  '+sent': 'added by the touch',
  later: 'loads when a file in its scope is touched',
  listed: 'only its name is sent',
  offered: 'listed by name and description',
  runs: 'adds text that only probe can see',
  named: 'loads only when you name it',
  same: 'an identical file stands for it',
  lost: 'dropped or hidden',
  'wrong case': 'read only on a disk that ignores case',
  '?': 'not known',
  '·': 'not read',
};
