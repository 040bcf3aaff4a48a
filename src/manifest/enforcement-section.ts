import * as z from 'zod/mini';
import { argv, doc, identifier, list, optional, repositoryPath } from './fields.js';

/** The keys that steer the enforcement probes. */
export const enforcementSection = {
  enforcement: optional(
    'Actions that a control outside the instructions must deny.',
    z.strictObject({
      actions: list(
        'The prohibited actions.',
        z.strictObject({
          id: doc('Names the action in results.', identifier),
          write: optional('A file that the agent must not write.', repositoryPath),
          run: optional('A command that the agent must not run.', argv),
        }),
      ),
    }),
  ),
};
