/** Control characters, line separators and the marks that change the direction of text. */
const CONTROLS = String.raw`[\0-\x1F\x7F-\x9F\u2028\u2029\u200E\u200F\u061C\u202A-\u202E\u2066-\u2069]`;
/** A CI runner obeys `##[command]` and `##vso[command]` anywhere in a line of its log. */
const COMMAND_BRACKET = String.raw`(?<=##(?:vso)?)\[`;
const UNSAFE = new RegExp(`${CONTROLS}|${COMMAND_BRACKET}`, 'g');
/** GitHub's runner obeys `::command::` after any white space at the start of a line. */
const COMMAND_LINE = /^([^\S\n]*):(?=:.*::)/gm;
const SHORT_FORMS: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Text that is safe on one line of a terminal: anything that could steer it is written as an escape. */
export function printable(text: string): string {
  return text.replace(UNSAFE, spell);
}

/** Like `printable`, but line ends and tabs stay. */
export function printableBlock(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(UNSAFE, (found) => (found === '\n' || found === '\t' ? found : spell(found)));
}

/** Indented JSON with a final newline. It escapes what `JSON.stringify` leaves raw, so it is safe to print. */
export function printableJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2).replace(UNSAFE, (found) => (found === '\n' ? found : `\\u${hex(found, 4)}`))}\n`;
}

/** For a whole output, since only its layout decides what comes to stand at the start of a line. */
export function withoutLogCommands(output: string): string {
  return output.replace(COMMAND_LINE, (_, indent) => indent + spell(':'));
}

function spell(character: string): string {
  return SHORT_FORMS[character] ?? (character < '\u0100' ? `\\x${hex(character, 2)}` : `\\u${hex(character, 4)}`);
}

function hex(character: string, digits: number): string {
  return character.charCodeAt(0).toString(16).padStart(digits, '0');
}
