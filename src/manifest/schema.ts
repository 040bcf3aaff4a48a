import * as z from 'zod/mini';
import { isTameGlob } from '../text/globs.js';
import { checkSection } from './check-section.js';
import { contractSection } from './contract-section.js';
import { endpointsSection } from './endpoints-section.js';
import { enforcementSection } from './enforcement-section.js';
import {
  argv,
  digest,
  doc,
  identifier,
  list,
  matching,
  optional,
  repositoryPath,
  text,
  withDefault,
} from './fields.js';
import { MANIFEST_SCHEMA } from './names.js';

const names = z.array(text).check(z.minLength(1, 'must name somebody'));

const repository = z.strictObject({
  commit: optional(
    'A commit that holds the candidate. When it is present, `check` and `release qualify` refuse any other content.',
    matching(/^[0-9a-f]{7,64}$/, "a commit's id: at least 7 lower-case hex digits"),
  ),
  trust_root_markers: withDefault(
    'Names that mark the root of a project. Adding or removing one anywhere needs qualifying.',
    z.array(text),
    ['.git'],
  ),
  owners: list('Who may approve a release.', text),
  gate_owners: withDefault(
    'Who may approve one gate, in place of `owners`.',
    z.strictObject({
      integrity: optional('For gate one.', names),
      behavior: optional('For gate two.', names),
    }),
    {},
  ),
  allowed_signers: optional(
    "A file of keys in OpenSSH's allowed-signers format, with owners as its principals. With it, only signed approvals count.",
    repositoryPath,
  ),
});

const bundle = z.strictObject({
  candidate_sha256: optional('The digest that the candidate must have, as `release status` shows it.', digest),
  last_known_good: optional(
    'What the lock file must name as the last known good release.',
    z.strictObject({
      release_id: optional('Its id or label.', identifier),
      bundle_sha256: optional('The digest of its evidence bundle.', digest),
      behavior_baseline_sha256: optional('The digest of its behavioural baseline.', digest),
    }),
  ),
});

const executionClass = z.strictObject({
  id: doc('Names the class in results and stages.', identifier),
  root: withDefault(
    'The directory that clients are expected to take for the root of the project.',
    repositoryPath,
    '.',
  ),
  cwd: withDefault('The directory in which the agent is launched.', repositoryPath, '.'),
  target_path: optional('A file that the agent then reads.', repositoryPath),
  state: optional(
    "Whose context counts: a new conversation's, one's after a compaction, or the default sub-agent's. By default, `fresh`.",
    z.enum(['fresh', 'compacted', 'subagent']),
  ),
});

const client = z.strictObject({
  version: optional(
    'The exact version. A client that can be run needs one to be released.',
    matching(/^(?:\d+\.\d+\.\d+(?:-[\w.-]+)?|documented)$/, 'an exact version such as "1.2.3", not a range or a tag'),
  ),
  support: optional(
    '`qualified` goes through both gates, and `predicted` through gate one alone. By default, a client that can be run is `qualified`.',
    z.enum(['qualified', 'predicted']),
  ),
  binary_sha256: optional('The digest that the installed client must have for `release qualify` to run it.', digest),
  requested_model: optional('The language model that the client is asked to use.', text),
  settings: withDefault(
    "Loader settings. They act as each user's own settings would, and must agree with the repository's.",
    z.record(z.string(), z.unknown()),
    {},
  ),
  sources: optional('Names and globs that cover every file that the client loads.', z.array(text)),
  imports: list(
    'Imports that must hold.',
    z.strictObject({
      from: doc('The file that imports.', repositoryPath),
      to: doc('The file that it brings in.', repositoryPath),
      bridge: withDefault('An `@path` line, or a symbolic link.', z.enum(['at-import', 'symlink']), 'at-import'),
    }),
  ),
});

const declaredReferences = z.strictObject({
  paths: list('Files and directories that must exist.', repositoryPath),
  commands: list(
    'Commands whose program or package script must exist. Only a live language model in the sandbox runs them, for `critical-command`.',
    z.strictObject({
      id: doc('Names the command in results.', identifier),
      cwd: withDefault('Where it runs.', repositoryPath, '.'),
      argv: doc('The program and its arguments.', argv),
    }),
  ),
  globs: list(
    'Globs that must match a file. Each is a string, or a mapping with fixtures.',
    z.pipe(
      z.union([
        text,
        z.strictObject({
          pattern: doc('The glob.', text),
          matches: list('Paths that it must match.', repositoryPath),
          misses: list('Paths that it must not match.', repositoryPath),
        }),
      ]),
      z.transform((glob) => (typeof glob === 'string' ? { pattern: glob, matches: [], misses: [] } : glob)),
    ),
  ),
});

const typedContract = z.strictObject({
  key: doc('What the value is, such as `verify_command`.', text),
  scope: withDefault('A glob of the files to which it applies.', text, '**'),
  value: doc(
    'The value. A list stands for the words of a command.',
    z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]),
  ),
  source: doc('The instruction file that must state it.', repositoryPath),
  conflict: withDefault(
    'What it is when another contract gives the same key another value in an overlapping scope.',
    z.enum(['error', 'warning', 'allow']),
    'error',
  ),
});

const stage = z.strictObject({
  id: doc('Names the stage.', identifier),
  execution_classes: optional('The classes whose evidence this stage judges.', z.array(identifier)),
  repositories: list(
    "Checkouts of canary repositories, relative to this one's root. Each must hold passing evidence for the candidate's clients and shared files.",
    text,
  ),
  shared_files: optional(
    'Globs of the files of which each canary repository must hold a copy. By default, all that the candidate changes.',
    z.array(text.check(z.refine(isTameGlob, 'must be a simpler glob'))),
  ),
  owners: optional('One of them must approve the `behavior` gate before this stage passes.', names),
});

export const manifestSchema = z.strictObject({
  schema: doc('The version of this format.', z.literal(MANIFEST_SCHEMA)),
  extends: optional(
    'A base manifest from which pins, policy and controls are taken: a file, a folder, or an installed package.',
    text,
  ),
  release_id: optional("A label for the candidate. A release's id comes from its content.", identifier),
  repository: withDefault('The repository that is released.', repository, {}),
  bundle: withDefault(
    'Computed values. They are kept in the lock file; `check` and `release qualify` check any that are written here.',
    bundle,
    {},
  ),
  execution_classes: list('The ways in which agents are launched.', executionClass),
  clients: withDefault('The pinned clients, by id. `_` may stand for `-`.', z.record(z.string(), client), {}),
  declared_references: withDefault('What the instructions rely on.', declaredReferences, {}),
  typed_contracts: list('Values stated in the instructions that must not conflict.', typedContract),
  stages: withDefault(
    'The steps of a promotion, in order. The last one moves the last-known-good pointer.',
    z.array(stage).check(z.minLength(1, 'must name at least one stage')),
    [{ id: 'fixture' }],
  ),
  ...contractSection,
  ...endpointsSection,
  ...enforcementSection,
  ...checkSection,
});
