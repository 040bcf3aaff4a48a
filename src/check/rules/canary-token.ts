import { findPlantedTokens } from '../../text/canary-token.js';
import { lineLocator } from '../../text/lines.js';
import { listTexts } from '../documents.js';
import type { Rule } from '../rule.js';

export const canaryTokenRule: Rule = {
  id: 'canary-token',
  severity: 'error',
  summary: 'A token that `briefed canary plant` left in a file',
  explanation: `A canary is meant for one check by hand. One that stays, as when a stash brings it back, is sent to every agent and would be released with the instructions.

Run \`briefed canary remove\`, which also takes out the tokens that it has no record of.`,
  quotesNothing: true,

  *check(context) {
    for (const { path, text } of listTexts(context)) {
      const lineAt = lineLocator(text);
      for (const { token, index } of findPlantedTokens(text)) {
        yield {
          path,
          line: lineAt(index),
          subject: token,
          message: 'A canary token is still planted here.',
          remedy: 'Run briefed canary remove.',
        };
      }
    }
  },
};
