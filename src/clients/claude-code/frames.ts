import type { Addition } from '../../protocol/additions.js';
import type { Frame, FrameContext } from '../../protocol/driver.js';
import type { ModelRequest } from '../../protocol/exchange.js';
import { isInside } from '../../tree/paths.js';

const MEMORY_KIND = "user's auto-memory, persists across conversations";
const LAUNCH_KINDS = [
  'project instructions, checked into the codebase',
  "user's private project instructions, not checked in",
  "user's private global instructions for all projects",
  'organization-managed policy instructions',
  MEMORY_KIND,
];

/** A header without a kind is a lazy file's. A lazy AGENTS.md comes as a hook's context. */
const HEADER = new RegExp(
  `(?<=^|\\n|hook additional context: )Contents of (/[^\\n]*?)( \\((?:${LAUNCH_KINDS.join('|')})\\))?:\\n\\n`,
  'g',
);
const CUT_NOTICE =
  /\n\n(?:> Only the start of this file is shown\.|(?:> )?WARNING: MEMORY\.md is )[^\n]*$|\n(?:\.\.\.\n)?<\/persisted-output>[\s\S]*$|\n<persisted-output>\nOutput too large [\s\S]*$/;
/** What older releases put after the last file, inside the same reminder. */
const OTHER_CONTEXT = /\n# (?:userEmail|currentDate)\n(?:The user's email|Today's date)/;

export function claudeFrames({ parts }: ModelRequest, context: FrameContext): Frame[] {
  return parts
    .filter(({ role }) => role !== 'assistant')
    .flatMap(({ text }) => framesIn(text, context.isFile))
    .filter(({ path = '', isMemory }) => !isMemory || isInside(context.home, path));
}

/** The memory index, wherever it lies. The one in the home directory is a frame too, as one of the user's own files. */
export function listMemory(text: string): Addition[] {
  return framesIn(text, () => true).flatMap(({ path, text: sent, isMemory }) =>
    isMemory ? { kind: 'memory', name: 'MEMORY.md', path, text: sent } : [],
  );
}

function framesIn(text: string, isFile: FrameContext['isFile']): (Frame & { isMemory?: boolean })[] {
  const headers = [...text.matchAll(HEADER)].filter(({ 1: path = '' }) => isFile(path));
  return headers.map(({ 0: header, 1: path = '', 2: kind, index }, position) => {
    const body = unframe(text.slice(index + header.length, headers[position + 1]?.index));
    return kind === undefined
      ? { path, text: restoreTags(body), lazy: true }
      : { path, text: body, isMemory: kind.includes(MEMORY_KIND) };
  });
}

function unframe(stretch: string): string {
  const end = stretch.lastIndexOf('\n</system-reminder>');
  const inside = unquote(end < 0 ? stretch : stretch.slice(0, end));
  const rest = inside.search(OTHER_CONTEXT);
  return withoutCutNotice(rest < 0 ? inside : inside.slice(0, rest));
}

export function withoutCutNotice(text: string): string {
  return text.trimEnd().replace(CUT_NOTICE, '');
}

/** In a lazy file the client defuses what looks like one of its own tags. */
function restoreTags(text: string): string {
  return text.replace(/<\\(?=\/?[a-z][\w-]{2})|&lt;(?=\s*\/?\s*system-reminder\b)/gi, '<');
}

/** The newest releases send the memory index as a quotation, under a line that says so. */
function unquote(text: string): string {
  const notice = /^Each line's leading "> " was added here[^\n]*\n\n/.exec(text)?.[0];
  return notice === undefined ? text : text.slice(notice.length).replace(/^> /gm, '');
}
