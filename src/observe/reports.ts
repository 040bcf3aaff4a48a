import { isInstructionLike } from '../clients/names.js';
import type { LoaderReport } from '../protocol/driver.js';
import type { ModelRequest } from '../protocol/exchange.js';
import { sha256 } from '../text/hash.js';
import { listOf } from '../text/words.js';
import { relative } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { align } from './align.js';
import type { TextMatch } from './attribute.js';

/** A client's own account of its loading, checked against what it sent. */
export interface CheckedReport {
  name: string;
  sha256: string;
  /** Whether it and the requests tell the same story. */
  agrees: boolean;
  /** The files that it names, with the client's own word for why each was loaded. */
  files: { path: string; reason: string | null }[];
  /** Files that it names and that are in no request. */
  not_sent: string[];
  /** Files that were sent and that it leaves out, although it is meant to be complete. */
  not_reported: string[];
  /** Whether the text that it holds is in a request. Null when it holds none. */
  text_sent: boolean | null;
  /** Files whose digest, when the client reported them, was not the one that they had before the run. */
  altered?: string[];
  /** Why the client did not give this account, which then does not agree. */
  fault?: string;
}

/** Checks a report, and marks the sightings that it confirms as named by the client itself. */
export function checkReport(
  { view, root }: Workspace,
  report: LoaderReport,
  toView: (path: string) => string,
  sightings: readonly TextMatch[],
  requests: readonly ModelRequest[],
): CheckedReport {
  // A client that ignores case may report the name that it looked for, not the one that it found.
  const spelledOnDisk = (path: string) =>
    view.exists(path)
      ? path
      : (sightings
          .flatMap((one) => [one.path, ...one.twins])
          .find((other) => other.toLowerCase() === path.toLowerCase()) ?? path);
  const files = (report.files ?? []).map(({ path, reason }) => ({ path: spelledOnDisk(toView(path)), reason }));
  const named = new Set(files.map(({ path }) => view.realPath(path)));
  const seen = new Set<string>();
  const unreported: string[] = [];
  for (const sighting of sightings) {
    const possible = [sighting.path, ...sighting.twins].map((path) => view.realPath(path));
    const confirmed = possible.filter((path) => named.has(path));
    for (const path of confirmed) seen.add(path);
    if (
      confirmed.length === 0 &&
      sighting.status !== 'listed' &&
      !sighting.importedBy &&
      isInstructionLike(sighting.path)
    )
      unreported.push(sighting.path);
    if (confirmed.length > 0 && new Set(possible).size === 1) sighting.pathEvidence = 'tool_emitted';
  }
  // A file that is blank once frontmatter and comments are off leaves no trace in a request.
  const hasText = (path: string) => !align(view.read(path) ?? Buffer.from('?'), Buffer.alloc(0), 0).complete;
  const notSent = [...named].filter((path) => !seen.has(path) && hasText(path));
  const notReported = report.complete ? unreported : [];
  const isOnWire = (text: string) =>
    requests.some(({ parts }) => parts.some((part) => part.text.includes(text.trim())));
  const textSent = report.text === undefined ? null : [report.text].flat().every(isOnWire);
  const altered = (report.files ?? []).flatMap(({ path, sha256 }) =>
    sha256 && sha256 !== view.digest(spelledOnDisk(toView(path))) ? relative(root, toView(path)) : [],
  );
  const { fault } = report;
  return {
    name: report.name,
    sha256: sha256(report.raw),
    agrees: notSent.length + notReported.length + altered.length === 0 && textSent !== false && fault === undefined,
    files: files.map(({ path, reason }) => ({ path: relative(root, path), reason })),
    not_sent: notSent.map((path) => relative(root, path)),
    not_reported: notReported.map((path) => relative(root, path)),
    text_sent: textSent,
    ...(altered.length > 0 && { altered }),
    ...(fault !== undefined && { fault }),
  };
}

/** For a report that does not agree. */
export function describeReport({ name, not_sent, not_reported, altered, fault }: CheckedReport): string {
  if (fault !== undefined) return `The client did not give its own record (${name}): ${fault}.`;
  const gaps = [
    not_reported.length > 0 && `leaves out ${listOf(not_reported, 3)}`,
    not_sent.length > 0 && `names ${listOf(not_sent, 3)}, which was not sent`,
    altered && `has another digest for ${listOf(altered, 3)}`,
  ].filter(Boolean);
  return `The client's own record (${name}) ${gaps.join(' and ') || 'holds text that was not sent'}. The request is what counts.`;
}
