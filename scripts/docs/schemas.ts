// JSON Schemas for every document, from the interfaces that declare a `schema` of the form `briefed/<name>/v<n>`.
import { readdirSync, readFileSync } from 'node:fs';
import { createGenerator } from 'ts-json-schema-generator';

export function pages(): Record<string, string> {
  const sources = (readdirSync('src', { recursive: true }) as string[]).filter((file) => file.endsWith('.ts')).sort();
  const documents = sources.flatMap((file) => {
    const declarations = readFileSync(`src/${file}`, 'utf8').matchAll(
      /^export interface (\w+)[^{]*\{\n(?: {2}\/\*\*.*\n)? {2}schema: 'briefed\/([\w/-]+)\/(v\d+)';/gm,
    );
    return [...declarations].map(([, type = '', name = '', version = '']) => ({ type, name, version }));
  });
  // Later releases add fields, so a schema must not forbid those that it does not know.
  const generator = createGenerator({
    path: 'src/index.ts',
    tsconfig: 'tsconfig.json',
    skipTypeCheck: true,
    additionalProperties: true,
    jsDoc: 'basic',
  });
  return Object.fromEntries(
    documents.map(({ type, name, version }) => {
      const schema = { title: `briefed/${name}/${version}`, ...generator.createSchema(type) };
      return [`schemas/${name.replaceAll('/', '-')}.${version}.json`, `${JSON.stringify(schema, null, 2)}\n`];
    }),
  );
}
