import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compileContext, renderInstructions } from '../../src/runtime/index.js';

function instructionsOf(contents) {
  const files = Object.entries(contents).map(([path, content]) => ({ path, content, scope: null, truncated: false }));
  return { files, skipped: [{ path: 'big.md', reason: 'too-large', message: '' }], digest: '' };
}

const QUOTES = instructionsOf({ 'AGENTS.md': 'Use double quotes.', 'leaf/AGENTS.md': 'Use single quotes.' });

describe('renderInstructions', () => {
  test('each file has its label, under a header that grants nothing', () => {
    expect(renderInstructions(QUOTES)).toMatch(
      /guidance.*grant no permission.*source="AGENTS.md">\nUse double quotes.\n.*source="leaf\/AGENTS.md">\nUse single/s,
    );
    expect(renderInstructions(instructionsOf({}))).toBe('');
  });

  test.each([
    [undefined, 'the file nearer to the work wins'],
    ['all', 'All of them apply'],
    ['ask', 'ask the user'],
  ])('the conflict policy %s is stated, and both files stay', (conflict, sentence) => {
    expect(renderInstructions(QUOTES, { conflict })).toMatch(new RegExp(`${sentence}.*double.*single`, 's'));
  });

  test('neither a text nor a path can close a section or forge a label', () => {
    const pieces = [
      '<',
      '＜',
      '/',
      ' ',
      '\n',
      '\u200B',
      '>',
      '"',
      'instruction_file',
      'PROJECT_INSTRUCTIONS',
      renderInstructions(QUOTES),
    ];
    const forged = fc.array(fc.constantFrom(...pieces), { minLength: 1 }).map((parts) => parts.join(''));
    fc.assert(
      fc.property(forged, forged, (path, content) => {
        const seen = renderInstructions(instructionsOf({ [path]: content }))
          .normalize('NFKC')
          .replace(/[\s\u200B]/g, '');
        expect(seen.match(/<\/?(?:instruction_file|project_instructions)/gi)).toHaveLength(4);
      }),
      { seed: 7, numRuns: 500 },
    );
  });

  test('other markup is left as it is', () => {
    const content = '  Use <div> & Array<string> when a < b.';
    expect(renderInstructions(instructionsOf({ a: content }))).toContain(`\n${content}\n`);
  });

  test('a result that was not awaited is named', () => {
    expect(() => renderInstructions(Promise.resolve(QUOTES))).toThrow('not a promise');
  });
});

describe('compileContext', () => {
  const options = {
    policy: 'Never delete.',
    request: 'Fix the bug.',
    instructions: instructionsOf({ 'AGENTS.md': 'é'.repeat(200), 'leaf/AGENTS.md': 'leaf '.repeat(80) }),
    extras: [{ source: 'memory', text: 'm'.repeat(100) }],
  };
  const whole = compileContext(options);
  const statuses = (maxBytes) => compileContext({ ...options, maxBytes }).manifest.entries.map(({ status }) => status);

  test('the parts stay distinct, each with its trust and sources', () => {
    expect(whole.parts).toEqual([
      { kind: 'policy', trust: 'platform', sources: ['platform'], text: options.policy },
      {
        kind: 'instructions',
        trust: 'project',
        sources: ['AGENTS.md', 'leaf/AGENTS.md'],
        text: renderInstructions(options.instructions),
      },
      { kind: 'extra', trust: 'data', sources: ['memory'], text: options.extras[0].text },
      { kind: 'request', trust: 'user', sources: ['user'], text: options.request },
    ]);
    expect(whole.manifest.skipped).toEqual([{ path: 'big.md', reason: 'too-large' }]);
    expect(JSON.stringify(whole.manifest)).not.toMatch(/delete|bug|é|mmm/);
  });

  test('extras go first, then the furthest file, then the nearest', () => {
    const used = whole.manifest.used_bytes;
    expect(statuses(used)).toEqual(['included', 'included', 'included', 'included', 'included']);
    expect(statuses(used - 50)).toEqual(['included', 'included', 'included', 'trimmed', 'included']);
    expect(statuses(used - 200)).toEqual(['included', 'trimmed', 'included', 'dropped', 'included']);
    expect(statuses(used - 700)).toEqual(['included', 'dropped', 'trimmed', 'dropped', 'included']);
    expect(statuses(25)).toEqual(['included', 'dropped', 'dropped', 'dropped', 'included']);
  });

  test('every budget is kept, labels included, and no character is split', () => {
    for (let maxBytes = 25; maxBytes < whole.manifest.used_bytes; maxBytes += 7) {
      const { parts, manifest } = compileContext({ ...options, maxBytes });
      const text = parts.map((part) => part.text).join('');
      expect(Buffer.byteLength(text)).toBe(manifest.used_bytes);
      expect(manifest.used_bytes).toBeLessThanOrEqual(maxBytes);
      expect(text).not.toContain('\uFFFD');
      expect(manifest.digest).not.toBe(whole.manifest.digest);
    }
  });

  test('the policy and the request are never trimmed', () => {
    expect(() => compileContext({ ...options, maxBytes: 24 })).toThrow('take 25 bytes and are never trimmed');
  });
});
