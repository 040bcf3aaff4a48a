import * as z from 'zod/mini';
import { doc, list, optional, repositoryPath, text, wholeNumber, withDefault } from './fields.js';

const severities = z.record(z.string(), z.enum(['error', 'warning', 'note', 'off']));

/** The keys that steer `briefed check`. */
export const checkSection = {
  check: withDefault(
    'Settings of `briefed check`.',
    z.strictObject({
      rules: withDefault('A severity for each rule id.', severities, {}),
      overrides: list(
        'Severities for some paths. A later entry wins.',
        z.strictObject({
          paths: doc('Globs of the files concerned.', z.array(text)),
          rules: doc('A severity for each rule id.', severities),
        }),
      ),
      exclude: list('Globs of files to leave alone.', text),
      include: list('Globs of vendored files and test data to check all the same.', text),
      baseline: optional('A file of known findings.', repositoryPath),
      max_warnings: optional('More warnings than this fail the check.', wholeNumber(0)),
    }),
    {},
  ),
};
