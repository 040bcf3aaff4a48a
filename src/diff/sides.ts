// The two trees and the pairs of clients that `diff` compares.

import type { ClientChoice } from '../clients/model/loader.js';
import { chooseClient, parseClient, parseClients } from '../clients/select.js';
import { BriefedError, misuse } from '../errors.js';
import { pinsOf, readManifest, tryReadManifest } from '../manifest/read.js';
import type { Manifest } from '../manifest/types.js';
import { selectClients } from '../project/clients.js';
import { defineProject, type Project } from '../project/project.js';
import { openPortable } from '../project/trees.js';
import { isInGit, resolveCommit } from '../tree/git.js';
import { findMergeBase, requireMergeBase } from '../tree/merge-base.js';
import { relative, resolve, toNativePath } from '../tree/paths.js';
import { openWorkingTree, type Workspace } from '../tree/workspace.js';
import type { DiffOptions, DiffSide } from './types.js';

export type Side = DiffSide & Project;

export interface Pair<Value> {
  before: Value;
  after: Value;
}

export interface OpenedSides extends Pair<Side> {
  root: string;
  /** The directory that was asked about, from the root. */
  dir: string;
  diverged: boolean;
}

export async function openSides(options: DiffOptions): Promise<OpenedSides> {
  const { base, head, mergeBase } = options;
  const opened = openWorkingTree(options.dir ?? '.');
  const { root, view } = opened.workspace;
  const dir = relative(root, opened.dir);
  const inGit = isInGit({ view, root });
  if (!inGit && (base ?? head) !== undefined) {
    const option = base === undefined ? '--head' : '--base';
    throw new BriefedError(
      'not-a-repository',
      `${option} needs a git repository, and ${toNativePath(root)} is not in one`,
    );
  }

  const tip = head === undefined ? null : resolveCommit(root, head);
  const newer = openPortable(opened.workspace, tip);
  const manifest = await readManifest(newer);
  const projectOf = (workspace: Workspace, own: Manifest | null) =>
    defineProject(workspace, own, { dir: resolve(workspace.root, dir), settingsFrom: manifest });
  const after = { revision: head ?? null, commit: tip, ...projectOf(newer, manifest) };
  if (base === undefined) return { root, dir, diverged: false, before: after, after };

  const shared = (mergeBase ? requireMergeBase : findMergeBase)(root, base, head);
  const commit = (mergeBase && shared) || resolveCommit(root, base);
  const workspace = openPortable(opened.workspace, commit);
  // The change may be the very one that repairs the manifest.
  const earlier = await tryReadManifest(workspace);
  const before = { revision: base, commit, ...projectOf(workspace, earlier && (earlier.manifest ?? manifest)) };
  return { root, dir, diverged: shared !== null && shared !== commit && shared !== tip, before, after };
}

/** Each side runs a client at the version, and with the settings, that its own manifest pins. */
export function pairClients({ before, after }: Pair<Side>, { client, from, to }: DiffOptions): Pair<ClientChoice>[] {
  const pins = { before: pinsOf(before.manifest), after: pinsOf(after.manifest) };
  if (from !== undefined || to !== undefined) {
    const isVersion = (spec = '') => /^v?\d/.test(spec);
    const named = [from, to, ...[client ?? []].flat()].find((spec) => spec !== undefined && !isVersion(spec));
    if (named === undefined) throw misuse('name the client with its version, as in --from codex@0.147.0');
    const { id } = parseClient(named).loader;
    const spell = (spec = id) => (isVersion(spec) ? `${id}@${spec}` : spec);
    const pair = { before: parseClient(spell(from), pins.before), after: parseClient(spell(to), pins.after) };
    const others = client === undefined ? [] : parseClients(client).filter(({ loader }) => loader.id !== id);
    if (others.length > 0) throw misuse('--from and --to name the client, so leave out --client');
    return [pair];
  }
  const [older = [], newer = []] = [before, after].map((side) =>
    selectClients(side.workspace, side.scope, side.manifest, client),
  );
  if (client !== undefined) {
    const pinned = new Map(older.map((choice) => [choice.loader, choice]));
    return newer.map((choice, at) => ({
      before: (older.length === newer.length ? older[at] : pinned.get(choice.loader)) ?? choice,
      after: choice,
    }));
  }
  const loaders = new Set([...newer, ...older].map(({ loader }) => loader));
  return [...loaders].map((loader) => ({
    before: chooseClient(loader, pins.before),
    after: chooseClient(loader, pins.after),
  }));
}
