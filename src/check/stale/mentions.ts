// Finds what could be a path or a command in a document. Nothing here looks at the tree.
import { perObject } from '../../memo.js';
import { splitFrontmatter } from '../../text/frontmatter.js';
import { type Fence, findCode, findComments } from '../../text/markdown.js';
import { covers, joinRanges, mergeRanges, type Range } from '../../text/ranges.js';
import type { Document } from '../rule.js';
import { readDiagram } from './diagram.js';
import { type ShellCommand, scriptOf, splitCommands, type Word } from './shell.js';
import { extensionOf, type Spelling, spellPaths, trimWord } from './spelling.js';

/** Text past this many characters of a document is not searched for references. */
export const MAX_SCANNED_CHARACTERS: number = 2 * 1024 * 1024;

/** `program` is what a command runs or enters. `sample` is any other word of a code block. */
export type Form = 'link' | 'code' | 'prose' | 'program' | 'argument' | 'diagram' | 'import' | 'sample';

export interface Mention extends Spelling {
  form: Form;
  /** The word as it is written, and where it starts. */
  written: string;
  index: number;
  /** The code block that holds it. */
  fence: Fence | null;
  /** The directory that a `cd` or a drawing puts it in. */
  under: string;
  /** The part of `under` that is a drawing's outermost row. */
  top: string;
}

export interface ShownCommand extends ShellCommand {
  fence: Fence | null;
}

export interface Mentions {
  paths: Mention[];
  commands: ShownCommand[];
}

const SHELL = /^(?:(?:ba|z|fi)?sh|shell(?:-?session|script)?|console|terminal|powershell|pwsh|ps1|cmd|bat)$/i;
const PLAIN = /^(?:|te?xt|plain(?:text)?|tree|none)$/i;
const LINK =
  /\]\(\s?(?:<([^<>\n]{1,300})>|((?:[^\s()]|\([^\s()]{0,80}\)){1,300}))|^ {0,3}\[[^\]^\n]{1,200}\]:[ \t]+(\S+)[ \t\r]*$|\b(?:href|src)="([^"\n]{1,300})"/dgm;
const PROSE_PATH = /(?<![\w.@/:~$}>\\%=?&#+*-])(?:\*\*)?([\w.-]+\/[\w./*{}<>[\]$@+-]*)/g;
const IMPORT = /\b(?:from|import|require(?:_relative)?)[ (]{1,2}["'](\.\.?\/[^"'\n]+)["']/dg;

const WORTH_SPLITTING = /[./]|\b(?:p?npm|yarn|bun|g?make|just|task|mise|rake|cd)\s/;

const WORTH_A_LOOK = new RegExp(`\\\\|${WORTH_SPLITTING.source}`);

export const findMentions: (document: Document) => Mentions = perObject(({ text }) =>
  scan(text.slice(0, MAX_SCANNED_CHARACTERS)),
);

function scan(text: string): Mentions {
  const found: Mentions = { paths: [], commands: [] };
  const { fences, spans, ranges: code } = findCode(text);
  const unread = mergeRanges([...findAsides(text, code), ...findSpills(text, fences)]);

  for (const fence of fences) if (!covers(unread, fence.range[0])) scanFence(found, text, fence);
  const links = scanLinks(found, text, code, unread);
  const taken = mergeRanges([...unread, ...links]);
  spans.forEach(({ 0: start, 1: end }) => {
    const span = text.slice(start, end);
    if (WORTH_A_LOOK.test(span) && !covers(taken, start)) scanSpan(found, span, start);
  });
  let slash = text.indexOf('/');
  let start = 0;
  const scanUpTo = (range: Range) => {
    if (slash >= 0 && slash < start) slash = text.indexOf('/', start);
    if (slash >= 0 && slash < range[0]) scanProse(found, text.slice(start, range[0]), start);
    start = range[1];
  };
  (taken.length > 0 ? joinRanges(taken, code) : code).forEach(scanUpTo);
  scanUpTo([text.length, text.length]);
  found.paths.sort((a, b) => a.index - b.index);
  return found;
}

/** The frontmatter and the comments, in which no reference is looked for. */
export function findAsides(text: string, code: readonly Range[]): Range[] {
  return mergeRanges([[0, splitFrontmatter(text)?.end ?? 0], ...findComments(text, code)]);
}

/** A sample page with a code block of its own is closed early by that block. What its author meant runs on. */
function findSpills(text: string, fences: readonly Fence[]): Range[] {
  return fences.flatMap(({ language, body, range }, at): Range[] => {
    if (!/^(?:mdx?|markdown)$/i.test(language)) return [];
    const inner = text
      .slice(...body)
      .match(/^[ \t]*```.*/gm)
      ?.at(-1);
    const closer = inner && /\w/.test(inner) && fences.slice(at + 1, at + 20).find((next) => next.language === '');
    return closer ? [[range[1], closer.range[0]]] : [];
  });
}

function scanProse(found: Mentions, prose: string, start: number): void {
  for (const match of prose.matchAll(PROSE_PATH)) {
    const { text: word } = trimWord((match[1] as string).replace(/(?<!\/)\*\*\W*$/, ''));
    if (word.endsWith('/') || extensionOf(word))
      add(found, 'prose', word, start + match.index + (match[0].startsWith('*') ? 2 : 0));
  }
}

function add(found: Mentions, form: Form, written: string, index: number, context: Partial<Mention> = {}) {
  const { fence = null, under = '', top = '' } = context;
  for (const { path, literal, isDirectory, isPrefix } of spellPaths(written)) {
    found.paths.push({ path, literal, isDirectory, isPrefix, form, written, index, fence, under, top });
  }
}

/** Returns where the links are, labels included: a label is a name for the target, and no path of its own. */
function scanLinks(found: Mentions, text: string, code: readonly Range[], unread: readonly Range[]): Range[] {
  const ranges: Range[] = [];
  if (!/\][(:]|="/.test(text)) return ranges;
  for (const match of text.matchAll(LINK)) {
    if (covers(code, match.index) || covers(unread, match.index)) continue;
    const group = match.findIndex((part, at) => at > 0 && part !== undefined);
    const label =
      group > 2 ? '' : (/\[[^[\n]*$/.exec(text.slice(Math.max(0, match.index - 300), match.index))?.[0] ?? '');
    ranges.push([match.index - label.length, match.index + match[0].length]);
    const written = match[group] as string;
    // In HTML and JSX, a path from the top is an address on a site.
    if (group === 4 && written.startsWith('/')) continue;
    // Cursor writes a link from the root as `mdc:path`.
    const lead = /^(?:mdc:|\/(?!\/))?/.exec(written)?.[0].length ?? 0;
    const target = written.slice(lead).replace(/[?#].*/, '');
    for (const spelling of spellPaths(decodeLink(target))) {
      const literal = spelling.literal && target.includes(spelling.path) ? spelling.literal : null;
      found.paths.push({
        ...spelling,
        literal: literal && { text: literal.text, offset: literal.offset + lead },
        form: 'link',
        written,
        index: groupStart(match, group),
        fence: null,
        under: '',
        top: '',
      });
    }
  }
  return ranges;
}

export function decodeLink(target: string): string {
  try {
    return decodeURIComponent(target.replace(/\\(?=[_()[\]])/g, ''));
  } catch {
    return target;
  }
}

function scanSpan(found: Mentions, span: string, start: number): void {
  const lead = /^`+\s*/.exec(span)?.[0].length ?? 0;
  const content = span.slice(lead, span.indexOf('`', lead)).trimEnd();
  if (/\s/.test(content)) {
    if (WORTH_SPLITTING.test(content)) scanShell(found, content.replaceAll('\n', ' '), start + lead, null);
  } else if (/[./\\]/.test(content)) {
    const { text, offset } = trimWord(content);
    add(found, 'code', text, start + lead + offset);
  }
}

function scanFence(found: Mentions, text: string, fence: Fence): void {
  const [start, end] = fence.body;
  const body = text.slice(start, end);
  const isPlain = PLAIN.test(fence.language);
  const isShell = SHELL.test(fence.language);
  const entries = isPlain || (isShell && /[├└]/.test(body)) ? readDiagram(body, start) : null;
  if (entries)
    for (const { text: name, index, parent, top } of entries)
      add(found, 'diagram', name, index, { fence, under: parent, top });
  else if (isShell || isPlain) scanShell(found, body, start, fence);
  else {
    for (const match of body.matchAll(IMPORT))
      add(found, 'import', match[1] as string, start + groupStart(match, 1), { fence });
  }
  if (entries || isPlain || !body.includes('/')) return;
  for (const match of body.matchAll(/(?:^|\s)(?:\/\/|#|^--|\/?\*) [^\n/]{0,80}?(?<=\s)([\w.-]+\/\S+)/dgm)) {
    const { text: word } = trimWord(match[1] as string);
    if (extensionOf(word)) add(found, 'sample', word, start + groupStart(match, 1), { fence });
  }
}

function scanShell(found: Mentions, source: string, start: number, fence: Fence | null): void {
  for (const command of splitCommands(source, start)) {
    const { words, directory, isPinned } = command;
    found.commands.push({ words, directory, isPinned, fence });
    if (directory === null) continue;
    for (let at = 0; at < words.length; at++) {
      const word = words[at] as Word;
      const isRun =
        at === 0
          ? word.text.startsWith('./')
          : at === 1 && (words[0]?.text === 'cd' || scriptOf(words[0]?.text ?? '', word.text) !== null);
      if (!isRun && !word.text.includes('/')) continue;
      // A redirection or an output option names a file that the command makes.
      if (/\s/.test(word.text) || /^(?:\d?>>?|-o|--out[\w-]*|tee|touch|mkdir|-p)$/.test(words[at - 1]?.text ?? ''))
        continue;
      const { text, offset } = trimWord(word.text);
      const form = isRun ? 'program' : fence && PLAIN.test(fence.language) ? 'sample' : 'argument';
      add(found, form, text, word.index + offset, { fence, under: directory });
    }
  }
}

function groupStart(match: RegExpExecArray | RegExpMatchArray, group: number): number {
  return match.indices?.[group]?.[0] ?? 0;
}
