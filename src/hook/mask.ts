// The audit log repeats commands and the text of files. A secret has no form of its own, so it is known by the name,
// option or header under which it is given.
import { maskCredentialShapes } from '../storage/redact.js';

export const MASK = '[redacted]';

const SECRET_WORD =
  '(?:pass(?:w(?:or)?d|phrase|code)|secret|token|credential|key(?![a-z]{2})|(?<![a-z])(?:pass|pwd?|pat|auth|authorization|cookie|signature|sig|dsn)(?![a-z]))';
const NAME = String.raw`[\w.-]{0,64}?${SECRET_WORD}[\w.-]{0,64}`;
const WORD = String.raw`(?:[^\s"'\\;&|]|\\[^"])+`;
const QUOTED = String.raw`(?:\\"(?:(?!\\").)*\\"|"(?:[^"\\]|\\.)*"|'[^']*')`;
/** A quote after a word mostly closes the argument around it, and what follows that must stay in the log. */
const VALUE = String.raw`(?:${QUOTED}+(?:${WORD})?|(?:\\?["'])?${WORD}(?:"[^\s"]*"|'[^\s']*')?)`;
const IS_NOT_MASKED = String.raw`(?!\s*\[redacted\](?![^\s"'\\;&|@]))`;
const REST_OF_LINE = String.raw`[^\r\n]+`;
const SAME_COMMAND = String.raw`\b[^\n;&|]{0,400}?\s`;

/** Each pattern is what comes before a secret, and then the secret. */
const GIVEN: readonly RegExp[] = [
  // A header, to the quote that ends it.
  [String.raw`["'](?:${NAME}):[ \t]*`, String.raw`[^"'\r\n]+`],
  // A line of YAML, of a properties file or of a .env file, whose value may hold spaces.
  [String.raw`^[ \t+-]*(?:${NAME}(?:[ \t]*:[ \t]|[ \t]+=)[ \t]*)`, REST_OF_LINE],
  // NAME=value, --name=value, ?name=value and "name": "value".
  [String.raw`(?<![\w.-])${NAME}\\?["']?\]?[ \t]*(?::=|=>|[:=])[ \t]*`, VALUE],
  [String.raw`(?<![\w-])--?${NAME}[ \t]+(?!-)`, VALUE],
  // `aws configure set name value`, `npm config set name value`, `setx name value` and their like.
  [
    String.raw`\b(?:set|setx|setenv|config|ENV|ARG)[ \t]+(?:-{1,2}[a-z]+[ \t]+)*[^\s=]{0,200}?${NAME}[ \t]+(?!-)`,
    VALUE,
  ],
  [String.raw`\b(?:identified by|password)[ \t]+(?=\\?["'])`, VALUE],
  [String.raw`\b(?:Bearer|Basic)[ \t]+`, String.raw`[\w.~+/=-]{8,}`],
  // Programs that take a password under one letter.
  [String.raw`\b(?:mysql\w*|mariadb\w*|7z|unrar)${SAME_COMMAND}-p(?!\s)`, VALUE],
  [String.raw`\b(?:sshpass|login|mongo\w*|sqlcmd|htpasswd|zip|unzip)${SAME_COMMAND}-p[ \t]*`, VALUE],
  [String.raw`\bredis-cli${SAME_COMMAND}-a[ \t]*`, VALUE],
  [String.raw`\b(?:curl|wget|https?)${SAME_COMMAND}(?:-[ua]|--user)[ \t=]*["']?[^\s:"']{0,200}:`, String.raw`[^\s"']+`],
  [String.raw`\bsecret[ \t]+set${SAME_COMMAND}(?:-b|--body)[ \t=]*`, VALUE],
  [
    String.raw`(?:^|\|)(?=[^\n|]*\|[^\n|]{0,400}(?:--(?:password|token)-stdin|--with-token|sudo -S|chpasswd))[^\n|]*\b(?:echo|printf)[ \t]+`,
    String.raw`[^\n|]+`,
  ],
  [String.raw`\b[a-z][a-z\d+.-]{1,20}://[^\s/:@"']{0,200}:`, String.raw`[^\s/"']{1,200}(?=@)`],
].map(([before, secret]) => new RegExp(`(${before})${IS_NOT_MASKED}(?:${secret})`, 'gim'));

const SECRET_NAME = new RegExp(`^${NAME}$`, 'i');

/** Whether a field by this name holds a secret. */
export function namesSecret(name: string): boolean {
  return SECRET_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'));
}

export function maskSecrets(text: string): string {
  return GIVEN.reduce((rest, pattern) => rest.replace(pattern, `$1${MASK}`), maskCredentialShapes(text));
}
