// The ways in which the generator spells imports, frontmatter and encodings.
import type { Random } from './random.js';

const POSITIONS: Record<string, (reference: string) => string> = {
  'own line': (at) => at,
  'own line again': (at) => at,
  'mid-line': (at) => `See ${at} for more.`,
  'list item': (at) => `- ${at}`,
  'numbered item': (at) => `1. read ${at}\n2. then go on`,
  'task item': (at) => `- [ ] ${at}`,
  'nested item': (at) => `- first\n    - ${at}`,
  heading: (at) => `## ${at}`,
  quotation: (at) => `> ${at}`,
  'table cell': (at) => `| a | b |\n| - | - |\n| ${at} | x |`,
  bold: (at) => `**${at}**`,
  emphasis: (at) => `_see ${at} now_`,
  'link text': (at) => `[${at}](https://example.invalid)`,
  parentheses: (at) => `Rules (${at}) apply.`,
  quotes: (at) => `Read "${at}" first.`,
  'full stop': (at) => `Read ${at}.`,
  comma: (at) => `Read ${at}, then work.`,
  colon: (at) => `From ${at}: all.`,
  'after a letter': (at) => `mail${at}`,
  'after a tab': (at) => `See\t${at}`,
  escaped: (at) => `Not \\${at} here`,
  'code span': (at) => `Write \`${at}\` so.`,
  'spaced code span': (at) => `Write \`\` x ${at} \`\` so.`,
  'after a code span': (at) => `Run \`x\` ${at}`,
  'lone backtick': (at) => `A \` and ${at}`,
  fence: (at) => `\`\`\`\n${at}\n\`\`\``,
  'tilde fence': (at) => `~~~md\n${at}\n~~~`,
  'after a fence': (at) => `\`\`\`sh\nmake\n\`\`\`\n${at}`,
  'open fence': (at) => `\`\`\`\n${at}`,
  'indented code': (at) => `    ${at}`,
  'block comment': (at) => `<!-- ${at} -->`,
  'inline comment': (at) => `Text <!-- ${at} --> more`,
  'after a comment': (at) => `<!-- note --> ${at}`,
  'html block': (at) => `<div>\n${at}\n</div>`,
  twice: (at) => `${at} and ${at}`,
};

export function placeImport(random: Random, written: string): string {
  return random.variant('import position', POSITIONS)(`@${written}`);
}

/** A glob that may or may not match `target`, which is relative to the directory that holds the rule's folder. */
export function inventGlob(random: Random, target: string): string {
  const parts = target.split('/');
  const [top, name] = [parts[0] as string, parts.at(-1) as string];
  const dir = parts.slice(0, -1).join('/') || '.';
  return random.variant('glob', {
    'any depth': '**/*.ts',
    'no directory': '*.ts',
    everything: random.pick(['**', '**/*', '*']),
    subtree: `${top}/**`,
    'one level': `${dir}/*.ts`,
    'bare directory': random.pick([top, `${top}/`]),
    exact: random.pick([target, name]),
    braces: `${top}/**/*.{ts,tsx}`,
    'leading slash': `/${top}/**`,
    'leading dot': `./${top}/**`,
    'other case': `${top.toUpperCase()}/**`,
    class: random.pick(['**/[e-g].ts', '**/?.ts', '**/[!f].ts']),
    inner: `**/${parts.at(-2) ?? 'src'}/**`,
    negated: `!${top}/**`,
    miss: random.pick(['lib/**', '**/*.py']),
  });
}

export function inventFrontmatter(random: Random, ownKey: string, target: string): string {
  const key = random.chance(15, 'frontmatter: another key') ? random.pick(['globs', 'paths', 'applyTo']) : ownKey;
  const [a, b] = [inventGlob(random, target), inventGlob(random, target)];
  const field = random.variant('frontmatter', {
    bare: `${key}: ${a}`,
    'double-quoted': `${key}: "${a}"`,
    'single-quoted': `${key}: '${a}'`,
    'comma list': `${key}: "${a}, ${b}"`,
    'bare comma list': `${key}: ${a},${b}`,
    'block list': `${key}:\n  - "${a}"\n  - "${b}"`,
    'bare block list': `${key}:\n- ${a}`,
    'flow list': `${key}: ["${a}", '${b}']`,
    'with a comment': `${key}: "${a}" # scope`,
    'with a description': `description: How we work\n${key}: "${a}"`,
    'empty value': random.pick([`${key}:`, `${key}: []`, `${key}: ""`]),
    'no scope': 'description: How we work',
    invalid: `description: a: b: [\n${key}: "${a}"`,
  });
  if (!random.chance(15)) return `---\n${field}\n---\n`;
  return random.variant('frontmatter', {
    'after a blank line': `\n---\n${field}\n---\n`,
    unclosed: `---\n${field}\n`,
    'trailing spaces': `--- \n${field}\n--- \n`,
  });
}

export function encode(random: Random, text: string): string | Uint8Array {
  if (!random.chance(16)) return text;
  const crlf = text.replaceAll('\n', '\r\n');
  return random.variant<string | Uint8Array>('encoding', {
    BOM: `\uFEFF${text}`,
    CRLF: crlf,
    'BOM and CRLF': `\uFEFF${crlf}`,
    'UTF-16': Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'invalid bytes': Buffer.concat([Buffer.from(text), Buffer.from('caf\xe9 \x92s\n', 'latin1')]),
    'other scripts': `${text}日本語 ü 🙂 <a href="x">&amp;</a>\n`,
    'outer space': `\n\n${text}  \n\n`,
    'no final newline': text.trimEnd(),
  });
}

/** Pads a text to an exact size in bytes, with characters of every width, so that a cut can fall inside one. */
export function padTo(random: Random, text: string, size: number): string {
  const line = `${random.pick(['plain words here ', 'éàü ', '日本語', '🙂']).repeat(12)}\n`;
  const room = Math.max(0, size - Buffer.byteLength(text));
  const lines = Math.floor(room / Buffer.byteLength(line));
  return text + 'x'.repeat(room - lines * Buffer.byteLength(line)) + line.repeat(lines);
}
