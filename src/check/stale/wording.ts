// What the words around a reference say about it. A reference that is missing on purpose reads differently from
// one that points the way.

import { splitFrontmatter } from '../../text/frontmatter.js';
import type { Fence } from '../../text/markdown.js';

/** Why a reference may rightly lead nowhere. `unread` is a sentence in a language that has no cues here. */
export type Excuse = 'gone' | 'to-make' | 'example' | 'optional' | 'elsewhere' | 'unread';

const CUES: [Excuse, RegExp][] = [
  [
    'gone',
    /\b(?:removed|deleted|dropped|retired|gone|no longer|former(?:ly)?|previous(?:ly)?|used to|old|legacy|obsolete|deprecated|renamed|moved|migrated|replace[sd]?|supersede[sd]|was|were|instead of|rather than|n[o']t exist|there (?:is|are) no|(?:re-?)(?:introduce|create|add)|wrong|incorrect|bad|stale)\b|\n\W*(?:never|do not|don't|avoid|forbidden)\W*\n|(?:\bno|\bnot|\bnever|\bavoid|n't)(?: \w+){0,2} ?§|❌|删除|移除|废弃|削除|廃止|삭제|제거/,
  ],
  [
    'to-make',
    /\b(?:creat(?:e[sd]?|ing)|new|generat(?:e[sd]?|ing)|writes|written|write(?= §| to| it| the| a)|outputs?|saves?|saved|emit(?:s|ted)?|produce[sd]|scaffold\w*|cop(?:y|ies|ied)|add (?:an? )?§|will|would|planned|future|todo|propos\w+|at runtime|cached?|download\w*|install(?:s|ed))\b|\badd (?:an? )?§|创建|新建|生成|作成|생성/,
  ],
  [
    'example',
    /\b(?:e\.?g\b|examples?\b|for instance|such as|like §|say\b|suppose|imagine|hypothetical|sample|named?\b|naming|becomes?\b|template)|例如|示例|比如|例え|예시/,
  ],
  [
    'optional',
    /\b(?:if|unless|whether|optional(?:ly)?|when (?:present|available)|may|might|falls? back|fallback|(?:git-?)?ignored|untracked|local-only)\b/,
  ],
  [
    'elsewhere',
    /\b(?:upstream|downstream|sibling|external|separate|consumers?|your|their|users?'s?|(?<!this |the |current )repo(?:sitory)?(?![- ](?:root|relative|level|wide))|branch|container|bucket)\b|https?:\/\/(?:github|gitlab)\./,
  ],
];

/** Names that stand for any name. */
const STAND_IN =
  /(?:^|[/_.-])(?:foo|bar|baz|qux|xyz|abc|x{1,4}|y{1,4}|n{3,4}|my|your|some|something|example|sample|placeholder|specific|name|filename|yyyy\w*)(?:$|[/_.-])|(?:^|\/)(?:my|your|some|new|foo)(?=[A-Z])|(?:^|\/)(?:My|Your|Some|New|Foo|Example|Xxx)[A-Z.]|[a-z]Name\b|path\/to\b|(?:^|\/)(?:(?:test_)?(?:file\d?|path)|[a-z])\.\w+$/;
/** After the path that heads an entry comes its description, in which most verbs are about what the file does. */
const ENTRY_CUES: [Excuse, RegExp][] = [
  [
    'gone',
    /\b(?:removed|deleted|retired|gone|no longer|deprecated|obsolete|renamed|moved|replaced|superseded|n[o']t exist)\b|→ ?§|❌/,
  ],
  [
    'to-make',
    /\b(?:(?:auto-?)?generated|created|written|planned|future|todo|outputs?|at runtime|coming|downloaded)\b|\(new\b/,
  ],
  ['example', /\(example|→/],
  [
    'optional',
    /\b(?:optional|if|when present|(?:git-?)?ignored|untracked|local(?:-| )only|not (?:committed|tracked|checked))\b/,
  ],
];
/** The words beside a command say what it makes and when to run it, and neither is an excuse. */
const COMMAND_CUES: [Excuse, RegExp][] = [
  [
    'gone',
    /\b(?:removed|no longer|former(?:ly)?|used to|n[o']t exist|there (?:is|are) no|wrong|incorrect|invented|bad)\b|(?:\bno|\bnot|\bnever|\bavoid|n't|instead of)(?: \w+){0,2} ?§|❌/,
  ],
  ['example', /\b(?:e\.?g\b|for (?:example|instance)|such as|like §|or (?:equivalent|similar))/],
  ['optional', /\bif (?:\w+ ){0,3}(?:available|present|exists?|defined|configured)\b/],
  [
    'elsewhere',
    /\b(?:upstream|downstream|sibling|consumers?|(?:your|their|user's|generated|scaffolded|standalone) (?:project|app|repo))/,
  ],
];
/** Words that send the reader to the path, and so claim that it is there. */
const POINTER =
  /\b(?:see|read|copy|consult|refer to|follow|run|check|(?:defined|documented|described|declared|implemented|configured|located|found|lives?|is|are) (?:in|at|under)|entry ?point(?: is)?|source of truth(?: is)?)[:*( ]*(?:the )?[`[]*$/i;
const ENTRY_HEAD = /^[\s>|│├└─]*(?:(?:[-*+]|\d+[.)]|#+) )?[\s*`[]*(?:[^:|`]{1,40}(?::\**|\*\* ?\(|\|)[\s`[]*)?$/;
const OTHER_SCRIPT = /[\u0370-\u1DFF\u3040-\uD7FF]{2}/;
const ITEM_START = /^[ \t>]*(?:[-*+|#]|\d+[.)])/;
const REACH = 600;

export function isStandIn(name: string): boolean {
  return STAND_IN.test(name) || STAND_IN.test(name.toLowerCase());
}

export function isPointedAt(text: string, index: number): boolean {
  return POINTER.test(text.slice(Math.max(0, index - 40), index).replace(/\s+/g, ' '));
}

/** True when the reference heads an entry of a list or a table, alone or after a short label. */
export function isEntry(text: string, index: number): boolean {
  const before = text.slice(lineStart(text, index), index);
  return before.length < 120 && ENTRY_HEAD.test(before) && /^(?:[\s>]*[-*+|#│├└]|\s*\d+[.)]|\s*$)/.test(before);
}

/** The first excuse in the sentence at `index`, or else in the line that introduces its list, table or block. */
export function findExcuse(text: string, index: number, fence: Fence | null, isCommand = false): Excuse | null {
  const [before, after] = fence ? remarksAt(text, index, fence) : sentenceAt(text, index);
  const lead = leadIn(text, fence ? fence.range[0] : index, fence !== null);
  const own = (before + after).replaceAll('\n', ' ');
  const whole = wordsOf(`${own}\n${lead}\n`);
  if (isCommand) return firstCue(COMMAND_CUES, whole);
  const excuse = isEntry(text, index)
    ? (firstCue(ENTRY_CUES, wordsOf(own)) ?? firstCue(CUES, wordsOf(`\n${lead}\n${before.replace(/`+$/, '')}§`)))
    : firstCue(CUES, whole);
  return excuse ?? (OTHER_SCRIPT.test(whole) ? 'unread' : null);
}

/** The sentence at `index` and the line that introduces it, without code and paths. */
export function wordsAround(text: string, index: number, fence: Fence | null): string {
  const sentence = fence ? remarksAt(text, index, fence) : sentenceAt(text, index);
  return wordsOf(
    `${sentence.join('').replaceAll('\n', ' ')}\n${leadIn(text, fence ? fence.range[0] : index, fence !== null)}`,
  );
}

function firstCue(cues: readonly [Excuse, RegExp][], words: string): Excuse | null {
  // A pattern that ignores case is several times slower to compile, and each is compiled once for narrow and once for
  // wide text. So the cues are written in lower case, and an ellipsis makes every text wide.
  const text = `${words.toLowerCase()}…`;
  return cues.find(([, cue]) => cue.test(text))?.[0] ?? null;
}

/** Code and paths become `§`, so that a name such as `legacy/old.ts` is no cue. */
function wordsOf(text: string): string {
  return text
    .replace(/`[^`]*`|\[[^\]]*\]\((?!https?:)[^)]*\)|(?<![\w:/.-])[\w.-]+\/[\w./-]*/g, '§')
    .replace(/[*_]/g, '')
    .replace(/[ \t\r]+/g, ' ');
}

export function lineAround(text: string, index: number): string {
  const end = text.indexOf('\n', index);
  return text.slice(lineStart(text, index), end < 0 ? text.length : end);
}

function lineStart(text: string, index: number): number {
  return index === 0 ? 0 : text.lastIndexOf('\n', index - 1) + 1;
}

/** A sentence may be wrapped over lines. A table's row counts as one. */
function sentenceAt(text: string, index: number): [before: string, after: string] {
  const boundary =
    /(?<!\be\.g|\bi\.e|\betc|\bvs)[.!?。]\**\s(?![^\n]*\|\s*\n)|\n---[ \t\r]*\n|\n(?=[ \t>]*(?:[-*+] |[|#\r\n]|\d+[.)] |```))/;
  const before = text
    .slice(Math.max(0, index - REACH), index)
    .split(boundary)
    .at(-1);
  return [before as string, text.slice(index, index + REACH).split(boundary)[0] as string];
}

/** In a code block, the words are in the comment on the line and the one above it. */
function remarksAt(text: string, index: number, fence: Fence): [before: string, after: string] {
  const above = text.slice(Math.max(fence.body[0], index - REACH), lineStart(text, index));
  const comment = /^[ \t]*(?:#|\/\/) (.*)\r?\n(?:[^#\n]+\n){0,2}$(?![\s\S])/m.exec(above)?.[1] ?? '';
  const before = text.slice(Math.max(lineStart(text, index), index - REACH), index);
  return [`${comment}\n${before}`, text.slice(index, index + REACH).split('\n')[0] as string];
}

/** The line above a block, or above the list or table that holds `index`, with a table's header. */
function leadIn(text: string, index: number, isBlock: boolean): string {
  const start = lineStart(text, index);
  const own = lineAround(text, index);
  const lines = text
    .slice(Math.max(splitFrontmatter(text)?.end ?? 0, start - 8 * REACH), start)
    .split('\n')
    .filter((line) => line.trim() !== '');
  if (isBlock) return lastSentence(lines.at(-1));
  const indent = own.search(/\S/);
  if (!ITEM_START.test(own) && indent === 0) return '';
  const at = lines.findLastIndex(
    (line) => line[0] === '#' || line.search(/\S/) < indent || (!/^\s/.test(line) && !ITEM_START.test(line)),
  );
  const header = own.trimStart()[0] === '|' ? (lines[at + 1] ?? '') : '';
  const line = lines[at] ?? '';
  return `${line[0] === '#' || /:\W*$/.test(line) ? lastSentence(line) : ''}\n${header.slice(0, REACH)}`;
}

function lastSentence(line = ''): string {
  return line
    .slice(-REACH)
    .split(/(?<!\be\.g)\. (?=\S)/)
    .at(-1) as string;
}
