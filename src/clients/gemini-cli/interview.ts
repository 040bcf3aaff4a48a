import type { Interview } from '../../protocol/driver.js';

/** `/memory show` sets a heading over each tier, and the request has tags in its place. */
const TIER = /^--- (?:Global|Extension|Project|Private Project Memory) ---\n/m;

/** `/memory list` grows with each file that a tool brings in. `/memory show` holds only what was loaded at launch. */
export const geminiInterview = (options: Interview['args']): Interview => ({
  since: '0.54.4',
  args: (setup) => [...options(setup), '--acp'],
  questions: {
    '/memory list': (answer) => ({
      files: answer.split('\n').flatMap((path) => (path.startsWith('/') ? { path, reason: null } : [])),
      complete: true,
    }),
    '/memory show': (answer) => ({ text: /\n\n---\n([\s\S]*)\n---$/.exec(answer)?.[1]?.split(TIER) }),
  },
});
