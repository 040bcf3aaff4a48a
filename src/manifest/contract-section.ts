import * as z from 'zod/mini';
import { identifier, optional, text, wholeNumber } from './fields.js';

/** The keys that steer `contract run`, `gate` and gate two of a release. */
export const contractSection = {
  canaries: optional('The canaries that gate two runs. By default, all that are built in.', z.array(identifier)),
  trials: optional('How often `release qualify` repeats each case.', wholeNumber(1)),
  policy: optional(
    'What `gate` and `release promote` require. Without it, they require everything.',
    z.strictObject({
      waive: optional(
        'What is not required, each with the reason. Every output repeats these.',
        z.strictObject({
          discovery: optional('Why discovery is not required.', text),
          scope: optional('Why scope is not required.', text),
          compliance: optional('Why compliance of a live model is not required.', text),
          enforcement: optional('Why enforcement is not required.', text),
          task_outcome: optional('Why the outcome of the task is not required.', text),
          approvals: optional("Why a release needs no owner's approval.", text),
        }),
      ),
    }),
  ),
};
