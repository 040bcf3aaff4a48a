import fc from 'fast-check';
import { stringify as toToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { stringify as toYaml } from 'yaml';
import { editSettings } from '../../src/release/rollback/settings-edit.js';
import { parseData } from '../../src/text/structured.js';

test.each([
  ['jsonc', '{\n  // why\n  "a": 1, // one\n  "k": 2\n}\n', 'k', undefined, '{\n  // why\n  "a": 1 // one\n}\n'],
  ['jsonc', '{\n  "k": [\n    1\n  ],\n  // about a\n  "a": 1\n}\n', 'k', undefined, '{\n  // about a\n  "a": 1\n}\n'],
  ['json', '\uFEFF{\r\n\t"a": {"b":1}\r\n}', 'k', 2, '\uFEFF{\r\n\t"k": 2,\r\n\t"a": {"b":1}\r\n}'],
  ['json', '{ "c": { "k": 1 }, "a": 1 }', 'c.k', undefined, '{ "a": 1 }'],
  ['json', '', 'k', 1, '{\n  "k": 1\n}\n'],
  ['toml', '# top\nk = [\n  "a",\n]\n[t]\nk = 1\n', 'k', ['b'], '# top\nk = ["b"]\n[t]\nk = 1\n'],
  ['toml', 's = """\nk = 1\n"""\n[t]\nk = 1\n', 'k', 2, 'k = 2\ns = """\nk = 1\n"""\n[t]\nk = 1\n'],
  ['toml', 'k = 1 # the budget\n', 'k', 2, 'k = 2 # the budget\n'],
  ['toml', '[t]\r\na = 1\r\n', 't.k', true, '[t]\r\nk = true\r\na = 1\r\n'],
  ['yaml', '# top\nk:\n  - a\n# about b\nb:   1\n', 'k', 'c', '# top\nk: c\n# about b\nb:   1\n'],
  ['yaml', 'b: 1', 'k', ['a'], 'b: 1\nk:\n  - a\n'],
])('%s keeps all else as it was written: %#', (format, text, key, value, expected) => {
  expect(editSettings(text, format, [{ keys: key.split('.'), value }])).toBe(expected);
});

test.each([
  ['json', '{ "a": ', 'k'],
  ['json', '{ "c": 1 }', 'c.k'],
  ['json', '{ "k": 1, "k": 2 }', 'k'],
  ['toml', 'c = { k = 1, deny = true }\n', 'c.k'],
])('%s that cannot be edited exactly is refused: %#', (format, text, key) => {
  expect(editSettings(text, format, [{ keys: key.split('.'), value: 3 }])).toBeNull();
});

test('any key can be set or removed, in any format', () => {
  const value = fc.oneof(fc.integer(), fc.boolean(), fc.string(), fc.array(fc.string(), { maxLength: 3 }));
  const table = fc.dictionary(fc.constantFrom('a', 'k', 'z'), value, { noNullPrototype: true });
  const writers = { json: (data) => JSON.stringify(data, null, 2), jsonc: JSON.stringify, toml: toToml, yaml: toYaml };
  const cases = [
    fc.constantFrom(...Object.keys(writers)),
    table,
    table,
    fc.boolean(),
    fc.option(value, { nil: undefined }),
  ];
  const property = fc.property(...cases, (format, top, inner, isNested, wanted) => {
    const edited = editSettings(writers[format]({ ...top, c: inner }), format, [
      { keys: isNested ? ['c', 'k'] : ['k'], value: wanted },
    ]);
    const expected = isNested ? { ...top, c: { ...inner, k: wanted } } : { ...top, k: wanted, c: inner };
    const { c, ...rest } = parseData(edited, format).value;
    expect({ ...rest, c: { ...c } }).toEqual(expected);
  });
  fc.assert(property, { seed: 7, numRuns: 400 });
});
