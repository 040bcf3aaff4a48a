// Parts for drivers whose clients send each file under a header that names it.

import { isRecord, mergeData, parseData } from '../text/structured.js';
import { resolve } from '../tree/paths.js';
import type { Frame, FrameContext, LaunchSetup } from './driver.js';
import type { ModelRequest, RequestPart } from './exchange.js';

/** The text of each part of a request that has one of the roles. */
export function textsBy({ parts }: ModelRequest, ...roles: RequestPart['role'][]): string[] {
  return parts.filter(({ role }) => roles.includes(role)).map(({ text }) => text);
}

export interface SectionSyntax {
  /** A global expression whose first group is the path. */
  header: RegExp;
  /** Tells a header from text in a file that looks like one. */
  isFile(path: string): boolean;
  /** What follows a file's text. Its last occurrence before the next header counts, since a file may hold it too. */
  footer?: string;
}

/** One frame for each header in the text. */
export function splitSections(text: string, { header, isFile, footer }: SectionSyntax): Frame[] {
  const heads = [...text.matchAll(header)].filter((head) => isFile(head[1] ?? ''));
  return heads.map((head, index) => {
    const body = text.slice(head.index + head[0].length, heads[index + 1]?.index);
    const end = footer === undefined ? -1 : body.lastIndexOf(footer);
    return { path: head[1] ?? '', text: end < 0 ? body : body.slice(0, end) };
  });
}

/** Several clients name files from the git root. */
export function isGitRoot(dir: string, isFile: FrameContext['isFile']): boolean {
  return isFile(resolve(dir, '.git')) || isFile(resolve(dir, '.git/HEAD'));
}

/** A JSON file for the home directory: `values` on top of what the user has there. A broken file stays as it is. */
export function overlayHomeJson({ readHome }: LaunchSetup, path: string, values: object): Record<string, string> {
  const parsed = parseData(readHome(path) || '{}', 'json5ish');
  return parsed.ok && isRecord(parsed.value) ? { [path]: JSON.stringify(mergeData(parsed.value, values)) } : {};
}
