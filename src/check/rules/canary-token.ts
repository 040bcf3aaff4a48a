import { findPlantedTokens } from '../../text/canary-token.js';
import { lineLocator } from '../../text/lines.js';
import { listTexts } from '../documents.js';
import type { Rule } from '../rule.js';

export const canaryTokenRule: Rule = {
  id: 'canary-token',
  severity: 'error',
  summary: 'A token that `briefed canary plant` left in a file',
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
