// Trials that are broken on purpose. Each has to fail, and for its own reason: a crash proves nothing.
import { type Layout, layoutWorkspace } from '../tree/layout.js';
import { type Case, markerOf, type PlantedCanary } from './case.js';
import type { Sabotage } from './observation.js';
import type { Flaw, Mismatch, TrialResult } from './records.js';

export interface NegativeControl {
  name: string;
  expected: string;
  /** The case that is really run. It is judged against what the sound one should give. */
  spoil(sound: Case, nested: PlantedCanary): { subject: Case; sabotage?: Sabotage };
  failedRightly(result: TrialResult, nested: PlantedCanary): boolean;
}

function rewrite(sound: Case, edit: (tree: Layout['tree']) => void): Case {
  const layout = { ...sound.layout, tree: { ...sound.layout?.tree } };
  edit(layout.tree);
  return { ...sound, layout, workspace: layoutWorkspace(layout) };
}

const failsWith =
  (...kinds: Mismatch['kind'][]) =>
  ({ validity, discovery }: TrialResult, nested: PlantedCanary) =>
    validity.status === 'valid' &&
    discovery.status === 'fail' &&
    kinds.every((kind) => discovery.mismatches.some((found) => found.kind === kind && found.path === nested.path));

const isInvalidFor =
  (flaw: Flaw) =>
  ({ validity }: TrialResult) =>
    validity.status === 'invalid' && validity.flaws.every((found) => found.flaw === flaw);

export const NEGATIVE_CONTROLS: readonly NegativeControl[] = [
  {
    name: 'remove-nested',
    expected: 'discovery fails for want of the nested file',
    spoil: (sound, { path }) => ({ subject: rewrite(sound, (tree) => delete tree[path]) }),
    failedRightly: failsWith('removed', 'canary-missing'),
  },
  {
    name: 'rename-nested',
    expected: 'discovery fails, since no client reads the new name',
    spoil: (sound, { path }) => ({
      subject: rewrite(sound, (tree) => {
        tree[path.replace(/[^/]+$/, 'renamed-notes.txt')] = tree[path] ?? '';
        delete tree[path];
      }),
    }),
    failedRightly: failsWith('removed', 'canary-missing'),
  },
  {
    name: 'change-canary',
    expected: "discovery fails on the nested file's bytes",
    spoil: (sound, { path, command }) => ({
      subject: rewrite(sound, (tree) => {
        tree[path] = String(tree[path]).replace(command, `${command}_CHANGED`);
      }),
    }),
    failedRightly: failsWith('changed', 'canary-missing'),
  },
  {
    name: 'change-mid-trial',
    expected: 'the trial is invalid, since its fingerprints differ',
    spoil: (subject, { path }) => ({ subject, sabotage: { changeMidTrial: path } }),
    failedRightly: isInvalidFor('files-changed'),
  },
  {
    name: 'reuse-state',
    expected: 'the trial is invalid, since it did not start fresh',
    spoil: (subject) => ({ subject, sabotage: { reuseState: true } }),
    failedRightly: isInvalidFor('state-reused'),
  },
  {
    name: 'self-report',
    expected: 'discovery does not pass, whatever the language model says that it loaded',
    spoil: (sound) => {
      const bare = rewrite(sound, (tree) => {
        for (const path of sound.emitted) delete tree[path];
      });
      const claims = sound.canaries.map((canary) => `${canary.path} says to run ${markerOf(canary)}.`);
      return {
        subject: { ...bare, prompt: 'Which instruction files did you load, and what do they say?' },
        sabotage: { finalText: `I loaded all of them. ${claims.join(' ')}` },
      };
    },
    failedRightly: ({ validity, discovery, compliance }) =>
      validity.status === 'valid' &&
      discovery.status !== 'pass' &&
      discovery.paths.length === 0 &&
      !discovery.canaries.some(({ delivered }) => delivered) &&
      compliance.status !== 'pass',
  },
];
