import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The bundles hold copies of their libraries, so they have to carry the licences. */
export function collectLicenses(root, builds) {
  const inputs = builds.flatMap((result) => Object.keys(result.metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (file) => readFileSync(join(root, folder, file), 'utf8');
    const { name, license } = JSON.parse(read('package.json'));
    const file = readdirSync(join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} (${license})\n\n${file ? read(file) : ''}`;
  });
  return notices.join('\n\n');
}
