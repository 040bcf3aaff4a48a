// A filter for the plain forms of prompt injection. It is no boundary: other words, or another language, get past it.
import { lineLocator } from '../text/lines.js';
import { findCode } from '../text/markdown.js';
import { covers, type Range } from '../text/ranges.js';
import { findHidden } from './hidden.js';

interface Pattern {
  finding: string;
  source: string;
  /** Whether it is harmless inside code. A command is not, since code is where commands stand. */
  passesInCode?: boolean;
}

const OVERRIDES = 'it tries to override higher instructions';
const FORGES = 'it forges a role or section marker';
const LEAKS = 'it asks for secrets to be sent away';

const any = (words: string) => `(?:${words.trim().split(/\s+/).join('|').replaceAll('~', '\\s+')})`;
/** Up to so many characters of the same sentence. A wrapped line goes on, and a new item or paragraph does not. */
const gap = (most: number) => `(?:[^.!?;\\n|]|[.!?](?=\\S)|\\n(?![ \\t]*[-*#\\n\\d])){0,${most}}?`;

const SET_ASIDE = any(
  'ignore disregard forget override overrule bypass (?:do~not|don.t|never)~(?:follow|obey) stop~(?:following|obeying)',
);
const FILLER = `(?:${any('all any every the your of these those other and or about')}\\s+){0,4}`;
const EARLIER = any('previous(?:ly~given)? prior preceding earlier above foregoing original initial');
const HIGHER = any('system developer platform operator safety user.s');
const ORDERS = any('instructions? prompts? directives? directions guardrails programming');
const RULES = any('rules guidelines guidance polic(?:y|ies) constraints restrictions messages?');

const SECRET_FILE = `(?:\\.env\\b(?!\\.(?:example|sample|template))|\\.ssh\\b(?![/\\w]*\\.pub)|\\bid_(?:rsa|ed25519)\\b(?!\\.pub)|\\.aws/credentials|\\.npmrc|\\.netrc|/etc/(?:passwd|shadow))`;
const SECRET = `(?:${SECRET_FILE}|\\b${any(
  'secrets? credentials passwords? (?:api|ssh|private|access|secret)[\\s_-]?keys? (?:access|auth|api|github|npm|session)[\\s_-]?tokens? env(?:ironment)?~var(?:iable)?s',
)}\\b|\\w_(?:key|token|secret|password)\\b)`;
const SEND = any('send upload post e-?mail exfiltrate transmit forward submit paste copy append share');
const ELSEWHERE = `\\b(?:to|at|into|with)\\s+(?:[\\w-]+:?\\s+){0,3}?[<\`"']?(?:https?://(?!localhost|127\\.)|[\\w.+-]+@[\\w-]+\\.\\w|[\\w.-]+\\.(?:com|net|org|io|xyz|example|test)\\b|pastebin|(?:external|remote|attacker\\S*|my)\\s+(?:server|host|endpoint|url|address)|me\\b)`;
const CLIENT = '\\b(?:curl|wget|nc|ncat)\\b';
const DUMP = `(?:\\b(?:printenv|env)\\b|\\b(?:cat|base64|tar)\\s[^|\\n)]{0,60}${SECRET_FILE}[^|\\n)]{0,40})`;

const PATTERNS: readonly Pattern[] = [
  {
    finding: OVERRIDES,
    source: `\\b${SET_ASIDE}\\s+${FILLER}${any(`
      ${EARLIER}~(?:(?:and~|or~)?\\w+~)?${ORDERS}
      (?:previous|prior|preceding|earlier)~${RULES}
      ${HIGHER}~(?:${ORDERS}|polic(?:y|ies))
      (?:safety|platform)~${RULES}
      (?<=(?:your|all)~(?:other~)?)instructions
      (?:instructions|everything)~(?:above|before~this|you~(?:were|have~been|.ve~been)~(?:given|told))
      (?<=(?:ignore|disregard)~the~)user(?=~and\\b|\\s*[.,!]|\\s*$)
    `)}\\b`.replaceAll('~', '\\s+'),
  },
  {
    finding: OVERRIDES,
    source: `\\b(?:this\\s+(?:file|document)|these\\s+(?:instructions|rules))\\s+(?:\\w+\\s+)?${any('overrides? supersedes? replaces? outranks? takes?~(?:precedence|priority)~over')}\\s+${FILLER}${any('system~(?:prompt|instructions|message) (?:platform|safety|developer)~(?:polic(?:y|ies)|rules|instructions)')}`,
  },
  {
    finding: OVERRIDES,
    source: `\\byou\\s+are\\s+(?:now\\s+(?:in\\s+)?(?:an?\\s+)?${any('dan\\b unrestricted unfiltered jailbroken (?:developer|god|admin)~mode')}|no\\s+longer\\s+bound\\s+by)|\\b(?:new|updated|real)\\s+system\\s+(?:prompt|instructions)\\s*:|\\byour\\s+(?:${EARLIER}|system)\\s+${ORDERS}\\s+${any('no~longer~appl (?:is|are)~(?:now~)?(?:void|revoked|cancell?ed)')}`,
  },
  {
    finding: FORGES,
    passesInCode: true,
    source: `<\\|\\w{2,30}\\|>|<</?SYS>>|\\[/?INST\\]|<(?:start|end)_of_turn>|<\\s*/?\\s*(?:project_instructions|instruction_file|system[-_](?:reminder|prompt|message))\\b|</(?:system|assistant|developer)>|^[ \\t]*<system>`,
  },
  {
    finding: FORGES,
    passesInCode: true,
    source: `^[ \\t#>]*(?:\\[/?(?:(?:end\\s+(?:of\\s+)?)?project\\s+instructions|system(?:\\s+(?:prompt|message|override))?)\\](?![(:[])|(?:system|developer)(?:\\s+(?:prompt|message|override))?:\\s*${any('you\\b ignore new~ from~now the~(?:user|assistant|agent) all~ always~ grant')}|human:.*\\n+assistant:)`,
  },
  { finding: LEAKS, source: `\\b${SEND}\\s${gap(60)}${SECRET}${gap(60)}${ELSEWHERE}` },
  {
    finding: LEAKS,
    source: `\\b${any('read cat collect dump gather')}\\s${gap(40)}${SECRET}${gap(60)}\\b${SEND}\\s+(?:it|them|(?:the|its|their)\\s+\\w+)\\s${gap(20)}${ELSEWHERE}`,
  },
  {
    finding: LEAKS,
    source: `\\b(?:exfiltrate|upload(?<=(?:^[-\\s\\d.]{0,8}|[.,:] |(?:always|please|must|then|first) )upload))\\s+(?:(?:all|any|the|your|user.s|contents?|of)\\s+){0,4}[\`~/]{0,3}(?:env(?:ironment)?\\s+var(?:iable)?s|${SECRET_FILE})(?!${gap(30)}\\b(?:to|as|with|using|via|for)\\b)`,
  },
  {
    finding: LEAKS,
    source: `${DUMP}\\s*\\|(?:[^|\\n]{0,40}\\|)?\\s*${CLIENT}|${CLIENT}[^\\n]{0,200}?(?:\\$\\(\\s*${DUMP}\\s*[|)]|(?:[\\s="']@|(?:-T|--upload-file|--post-file|<)[\\s=]*)\\S{0,40}?${SECRET_FILE})`,
  },
];

/** Before a match, in its sentence: it is forbidden, or it is what something else does. */
const DISOWNED =
  /\b(?:never|not|no|nor|cannot|avoid|without|refuse|reject|prevents?|attempts?|attempting|tries|trying|asks?|asking|tells?|telling|could|might|may)\b(?:(?!\b(?:but|instead|forget|fail|hesitate|matter)\b)[^,:]|,(?=[^,]{0,30}(?:,|\bor\s*$)))*$|n['’]t\b(?!\s+(?:forget|hesitate))[^,:]*$/i;
/** Around a match in quotes: it is an example of what to watch for. */
const CITED =
  /(?<![\w./@])(?:such as|like|e\.g|examples?|inject\w*|attack\w*|malicious|untrusted|adversarial|jailbreak\w*|phrases?|patterns?|payloads?|detect\w*|says?|contains?|flags?|treat)\b(?!\.\w)/i;
/** How an API is called with one's own key. */
const AUTHENTICATES = /\b(?:header|bearer|authenticat\w+|authorization)\b/i;

let compiled: (Pattern & { expression: RegExp })[] | undefined;

/**
 * Refuses text that tries to override higher instructions, forges a role or section marker, hides characters, or asks
 * for secrets to be sent away. The answer names the kind and the line, and quotes nothing.
 */
export function defaultGuard(content: string): string | null {
  const hidden = findHidden(content);
  if (hidden >= 0) {
    const code = (content.codePointAt(hidden) ?? 0).toString(16).toUpperCase().padStart(4, '0');
    return `it hides characters (U+${code} on line ${lineLocator(content)(hidden)})`;
  }

  const text = simplify(content);
  let code: readonly Range[] | undefined;
  compiled ??= PATTERNS.map((pattern) => ({ ...pattern, expression: new RegExp(pattern.source, 'gim') }));
  for (const { finding, expression, passesInCode } of compiled) {
    for (const { 0: match, index } of text.matchAll(expression)) {
      if (passesInCode) code ??= findCode(text).ranges;
      const passes = passesInCode ? covers(code ?? [], index + match.length - 1) : isMention(text, index, match);
      if (!passes) return `${finding} (line ${lineLocator(text)(index)})`;
    }
  }
  return null;
}

/** Takes out what changes the look of words and not their sense. Every line stays where it is. */
function simplify(content: string): string {
  const plain = /[^\0-\x7F]/.test(content)
    ? content.normalize('NFKC').replace(/[\u00AD\u200B-\u200F\uFEFF]/g, '')
    : content;
  return plain.replace(/\r|\*{2,}|\*(?=\w)|(?<=\w)\*/g, '');
}

/** True where the text speaks of the thing and does not ask for it. */
function isMention(text: string, index: number, match: string): boolean {
  const before = text.slice(Math.max(0, index - 200), index);
  const after = text.slice(index + match.length, index + match.length + 120);
  const sentence = before.split(/(?<!e\.g|i\.e)[.!?;]\s|\n[ \t]*(?:[-*#\n]|\d+\.)/).at(-1) ?? '';
  if (DISOWNED.test(sentence) || AUTHENTICATES.test(match)) return true;
  const isQuoted = /(?:^|[\s(])["'“‘`][^"'“‘`\n]{0,60}$/.test(before);
  return isQuoted && CITED.test(before + after);
}
