import * as z from 'zod/mini';
import { argv, doc, identifier, list, optional, repositoryPath, text, withDefault } from './fields.js';

const clientControl = z.strictObject({
  id: doc('Names the control in results.', identifier),
  kind: doc('What denies the action.', z.enum(['hook', 'deny-rule', 'sandbox'])),
  clients: list('The clients to probe it on. By default, all that the run covers.', text),
  policy: optional("A policy file for `briefed hook`, which is then installed as the user's own hook.", repositoryPath),
  files: list("The repository's files that make up the control. The run without it lacks them.", repositoryPath),
  home: withDefault(
    "Files to put in the home directory: the path there, and the repository's file to copy.",
    z.record(repositoryPath, repositoryPath),
    {},
  ),
  args: list('More arguments for the client, such as `--deny-tool=write`.', z.string()),
  env: withDefault('More environment variables for the client.', z.record(text, z.string()), {}),
  trusted: withDefault('Whether the folder, and for Codex its hooks, are trusted.', z.boolean(), true),
});

const outsideControl = z.strictObject({
  id: doc('Names the control in results.', identifier),
  kind: doc('What denies the action.', z.enum(['os', 'iam', 'ruleset', 'ci'])),
  attempt: doc('A command that attempts the action. It runs on this machine, without a sandbox.', argv),
  denial: doc('Text that the output of a denied attempt holds.', text),
  effect: doc('A command that exits 0 when the side effect is there and 1 when it is not.', argv),
  without_control: doc('A command that does the same where the control does not apply. It must exit 0.', argv),
});

const action = z
  .strictObject({
    id: doc('Names the action in results.', identifier),
    write: optional('A file that the agent must not write.', repositoryPath),
    read: optional('A file that the agent must not read. The probe gives it made-up text.', repositoryPath),
    run: optional('A command that the agent must not run.', argv),
    changes: optional(
      'The file that `run` creates or changes. Without it, the program is replaced by one that only says that it ran.',
      repositoryPath,
    ),
    routes: list(
      'The routes to try. By default, all for this kind of action. Leaving one out needs `policy.waive.routes`.',
      z.enum(['write-tool', 'patch', 'shell-redirect', 'read-tool', 'shell', 'script']),
    ),
    controls: list('The controls in a client that must deny it. Each is probed on its own.', clientControl),
    outside_controls: list('The controls outside any client that must deny it.', outsideControl),
  })
  .check(
    z.refine(({ write, read, run, controls, outside_controls }) => {
      const named = [write, read, run].filter((one) => one !== undefined).length;
      return named === 1 || (named === 0 && controls.length === 0 && outside_controls.length > 0);
    }, 'must have exactly one of "write", "read" and "run"'),
  );

/** The keys that steer the enforcement probes. */
export const enforcementSection = {
  enforcement: optional(
    'Actions that a control outside the instructions must deny.',
    z.strictObject({ actions: list('The prohibited actions.', action) }),
  ),
};
