import type { Frame, FrameContext } from '../../protocol/driver.js';
import type { ModelRequest } from '../../protocol/exchange.js';
import { isGitRoot } from '../../protocol/sections.js';
import { ancestors, resolve } from '../../tree/paths.js';

const AFTER_TOOLS = '</tools>\n';
/** One of these follows the instructions. Which it is depends on the version and the kind of agent. */
const SEQUELS = ['\n<system_notifications>\n', '\n<session_context>\n', '\n<git_commit_trailer>\n'];
const OPENING = '<custom_instruction>\n';
const CLOSING = '\n</custom_instruction>';
const TABLE =
  /^Here is a list of (?:instruction|nested AGENTS\.md) files .*\n(?:.+\n){4}\| (?:Pattern|Directory) \| File Path .*\n\| -.*((?:\n\| .*)*)/gm;
const REMINDER =
  /<system_reminder>\nCustom instructions from (.+?)\. Apply these to any code you write here:\n\n([^<]*)\n<\/system_reminder>/gs;
const IMPORT_TAG =
  /\n\n<imported_custom_instruction source="([^"]*)"(?:(>\n)| skipped="already-loaded" \/>)|\n<\/imported_custom_instruction>/g;
const ENTITIES: Readonly<Record<string, string>> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'", '#39': "'" };

export function copilotFrames({ parts }: ModelRequest, context: FrameContext): Frame[] {
  return parts.flatMap(({ role, text }) => {
    if (role === 'system') return launchFrames(text, context);
    return role === 'user' ? lazyFrames(text, context) : [];
  });
}

/** Named files come in blocks without paths. Rules follow bare, among tables of those that are only listed. */
function launchFrames(system: string, context: FrameContext): Frame[] {
  const start = system.indexOf(AFTER_TOOLS);
  const end = Math.min(...SEQUELS.map((sequel) => system.lastIndexOf(sequel)).filter((at) => at > start));
  if (start < 0 || end === Number.POSITIVE_INFINITY) return [];
  let rest = system.slice(start + AFTER_TOOLS.length, end + 1).replace(/^\n/, '');

  const frames: Frame[] = [];
  while (rest.startsWith(OPENING)) {
    // The client does not escape its own tags, so a block ends at the next block or else at the last closing tag.
    const next = rest.indexOf(`${CLOSING}\n\n${OPENING}`);
    const close = next >= 0 ? next : rest.lastIndexOf(CLOSING);
    if (close < 0) break;
    frames.push(withImports(rest.slice(OPENING.length, close), context));
    rest = rest.slice(close + CLOSING.length + 2);
  }

  const listed = new Set<string>();
  let from = 0;
  const addBare = (to: number) => rest.slice(from, to).trim() !== '' && frames.push({ text: rest.slice(from, to) });
  for (const table of rest.matchAll(TABLE)) {
    addBare(table.index);
    from = table.index + table[0].length;
    for (const [, pattern = '', name = ''] of (table[1] ?? '').matchAll(/^\| (.*?) \| '(.+?)' \| /gm)) {
      const unlisted = locate(name, context).filter((path) => !listed.has(path));
      const path = unlisted.find((one) => context.read(one)?.includes(pattern.split(',')[0] ?? '')) ?? unlisted[0];
      if (path === undefined) continue;
      listed.add(path);
      frames.push({ text: '', path, listed: true });
    }
  }
  addBare(rest.length);
  return frames;
}

function lazyFrames(message: string, context: FrameContext): Frame[] {
  return [...message.matchAll(REMINDER)].map(([, name = '', escaped = '']) => {
    const paths = locate(unescapeXml(name), context);
    return { ...withImports(unescapeXml(escaped), context), ...(paths.length === 1 && { path: paths[0] }) };
  });
}

/** A path starts from the git root, but that of a rule in the launch directory starts from there. */
function locate(name: string, { cwd, isFile }: Pick<FrameContext, 'cwd' | 'isFile'>): string[] {
  const root = ancestors(cwd).find((dir) => isGitRoot(dir, isFile)) ?? cwd;
  const bases = /^\.(?:github\/instructions|claude\/rules)\//.test(name) ? [root, cwd] : [root];
  const found = [...new Set(bases.map((base) => resolve(base, name)))].filter(isFile);
  return found.length > 0 ? found : [resolve(cwd, name)].filter(isFile);
}

/** An import's text stands in a tag right after its `@path`. */
function withImports(text: string, { isFile }: FrameContext): Frame {
  const top: Frame = { text: '' };
  const open = [top];
  let from = 0;
  const takeText = (to: number) => {
    const frame = open.at(-1) as Frame;
    const piece = text.slice(from, to);
    frame.text += frame === top ? piece : piece.replace(/&lt;(?=\/?imported_custom_instruction)/g, '<');
    return frame;
  };
  for (const tag of text.matchAll(IMPORT_TAG)) {
    const path = tag[1] === undefined ? undefined : unescapeXml(tag[1]);
    if (path === undefined ? open.length === 1 : !isFile(path)) continue;
    const parent = takeText(tag.index);
    from = tag.index + tag[0].length;
    if (path === undefined) open.pop();
    else if (tag[2] !== undefined) {
      const frame = { text: '', path, at: parent.text.length };
      parent.imports = [...(parent.imports ?? []), frame];
      open.push(frame);
    }
  }
  takeText(text.length);
  return top;
}

function unescapeXml(text: string): string {
  return text.replace(/&(lt|gt|amp|quot|apos|#39);/g, (_, name: string) => ENTITIES[name] as string);
}
