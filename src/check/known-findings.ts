import { BriefedError, orRefusal } from '../errors.js';
import type { Manifest } from '../manifest/types.js';
import { readFormat } from '../storage/format.js';
import { repositoryOf } from '../storage/repository.js';
import { decodeData } from '../text/decode.js';
import { printableJson } from '../text/printable.js';
import { isInside, relative, resolve, toNativePath } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { acceptedBy, BASELINE_FORMAT, type BaselineEntry, createBaseline, findDeadEntries } from './baseline.js';
import { Collector } from './collect.js';
import type { Finding } from './finding.js';
import { deadBaselineRule, describeDeadEntry } from './rules/dead-baseline.js';
import { createGrader } from './severities.js';

export interface BaselineFile {
  path: string;
  text: string;
  entries: BaselineEntry[];
}

/** Null when there is no such file and none was asked for. */
export function openBaseline({ view, root }: Workspace, path: string, isRequired: boolean): BaselineFile | null {
  if (view.entryKind(path) === 'missing' && !isRequired) return null;
  const bytes = view.read(path);
  const name = relative(root, path);
  if (!bytes)
    throw new BriefedError(
      'bad-baseline',
      `the baseline ${name} is missing or cannot be read; --update-baseline writes one`,
    );
  const text = decodeData(bytes);
  return {
    path,
    text,
    entries: text.trim() === '' ? [] : readFormat(BASELINE_FORMAT, bytes, name, 'bad-baseline').findings,
  };
}

export async function saveBaseline(
  workspace: Workspace,
  path: string,
  findings: readonly Finding[],
  kept: readonly BaselineEntry[],
): Promise<BaselineFile> {
  const { view, root } = workspace;
  if (view.entryKind(path) === 'link') {
    throw new BriefedError(
      'bad-baseline',
      `${relative(root, path)} is a symbolic link; name its target with --baseline`,
    );
  }
  const baseline = createBaseline(findings, kept);
  const text = printableJson(baseline);
  (await import('../storage/write.js')).writeWholeFile(toNativePath(path), text);
  if (isInside(root, path) && workspace.maySkipFiles?.())
    (await import('../storage/sparse.js')).stageOutsideCone(repositoryOf(workspace), [relative(root, path)]);
  return { path, text, entries: baseline.findings };
}

/** The entries that an earlier tree's baseline lacks, or holds as less grave. `root` is that of the working tree. */
export function findAddedEntries({ path, entries }: BaselineFile, root: string, earlier: Workspace): BaselineEntry[] {
  // A baseline that is kept outside the repository is no part of any change.
  if (!isInside(root, path)) return [];
  const known = orRefusal(() => openBaseline(earlier, resolve(earlier.root, relative(root, path)), false));
  // A baseline that could not be read accepted nothing.
  const wasAccepted = acceptedBy(known instanceof BriefedError ? [] : (known?.entries ?? []));
  return entries.filter((entry) => !wasAccepted(entry));
}

export interface BaselineInput {
  workspace: Workspace;
  manifest: Manifest | null;
  baseline: BaselineFile | null;
  /** Every finding of the run. */
  all: readonly Finding[];
  /** The findings that would be reported without a baseline. */
  shown: readonly Finding[];
  /** Whether the run can tell that this entry is dead. */
  judges(entry: BaselineEntry): boolean;
}

/** Leaves out the findings that the baseline accepts, and adds one for each entry that is dead. */
export function applyBaseline({ workspace, manifest, baseline, all, shown, judges }: BaselineInput): {
  findings: Finding[];
  baselined: number;
} {
  if (!baseline) return { findings: [...shown], baselined: 0 };
  const isAccepted = acceptedBy(baseline.entries);
  const kept = shown.filter((finding) => !isAccepted(finding));
  const collector = new Collector(workspace);
  const severity = createGrader(manifest)(
    deadBaselineRule.id,
    relative(workspace.root, baseline.path),
    deadBaselineRule.severity,
  );
  for (const entry of findDeadEntries(baseline.entries, all, baseline.text)) {
    if (severity !== 'off' && judges(entry))
      collector.add(deadBaselineRule, describeDeadEntry(baseline.path, entry), severity);
  }
  return {
    findings: [...kept, ...collector.finish().map(({ finding }) => finding)],
    baselined: shown.length - kept.length,
  };
}
