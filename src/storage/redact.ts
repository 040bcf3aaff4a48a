const MASK = '[redacted]';
/** A shorter value, such as `1` or `dummy`, would mask ordinary text. */
const LEAST_SECRET_LENGTH = 6;

/** Shapes that secretlint's rules miss, or miss inside a JSON string. The first group, if any, is kept. */
const SHAPES: readonly RegExp[] = [
  /(\bBearer\s+)[\w.~+/-]{16,}=*/gi,
  /(\b(?:x-api-key|x-goog-api-key|api-key)\\{0,7}["']?\s*[:=]\s*\\{0,7}["']?)[\w.~+/-]{16,}=*/gi,
  /(\b[a-z][a-z\d+.-]{1,20}:\/\/[^\s/:@"'\\]{1,200}:)[^\s/@"'\\]{1,200}(?=@)/gi,
  /()(?:(?<![\w-])|(?<=\\[nrt]))(?:AIza[\w-]{35}|sk-[\w-]{20,}|gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,})/g,
  /()(?:(?<![\w-])|(?<=\\[nrt]))(?:(?:AKIA|ASIA)[A-Z\d]{16}|xox[abprs]-[\w-]{10,}|(?:npm|hf)_[A-Za-z\d]{30,})/g,
  /()(?:(?<![\w-])|(?<=\\[nrt]))eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g,
  /()-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^"]{0,16384}?-----END [A-Z ]{0,20}PRIVATE KEY-----/g,
];

export type Redactor = (text: string) => Promise<string>;

/** Masks the given values in each of their usual spellings, and whatever else looks like a credential. */
export function createRedactor(secrets: readonly string[] = []): Redactor {
  const spellings = secrets
    .filter((secret) => secret.length >= LEAST_SECRET_LENGTH)
    .flatMap((secret) => {
      const escaped = JSON.stringify(secret).slice(1, -1);
      const inBase64 = Buffer.from(secret).toString('base64').replace(/=+$/, '');
      return [secret, escaped, JSON.stringify(escaped).slice(1, -1), encodeURIComponent(secret), inBase64];
    })
    .sort((a, b) => b.length - a.length);
  return async (text) => {
    const withoutKnown = spellings.reduce((rest, spelling) => rest.replaceAll(spelling, MASK), text);
    return maskFindings(maskCredentialShapes(withoutKnown));
  };
}

/** The quick part of redaction, for a caller that cannot wait for secretlint to load. */
export function maskCredentialShapes(text: string): string {
  return SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${MASK}`), text);
}

/** The values of the variables whose names say that they hold a credential. */
export function secretsIn(env: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    value && value.length >= 12 && /(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASSWORD)$/i.test(name) ? [value] : [],
  );
}

async function maskFindings(text: string): Promise<string> {
  if (text.length < 20) return text;
  const [{ lintSource }, preset] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  // With its comment filter on, a line of the repository's own could switch the scan off.
  const rules = preset.rules
    .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
    .map((rule) => ({ id: rule.meta.id, rule }));
  // An escaped line end would look like the start of the word that follows it.
  const content = text.replace(/\\{1,8}[nrt]/g, (escaped) => ' '.repeat(escaped.length));
  const { messages } = await lintSource({
    source: { content, filePath: 'artifact.txt', ext: '.txt', contentType: 'text' },
    options: { config: { rules }, noPhysicFilePath: true },
  });
  let masked = '';
  let done = 0;
  for (const [start, end] of messages.map(({ range }) => range).sort((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    // Quotes and escapes stay, so that JSON stays JSON.
    const found = text.slice(Math.max(start, done), end).replace(/\\u[\da-f]{4}|\\.|[^"\\\n]+/gi, keepEscape);
    masked += text.slice(done, Math.max(start, done)) + found;
    done = end;
  }
  return masked + text.slice(done);
}

function keepEscape(piece: string): string {
  return piece.startsWith('\\') || /^[\s,:{}[\]]*$/.test(piece) ? piece : MASK;
}
