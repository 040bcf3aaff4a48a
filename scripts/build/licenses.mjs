import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The libraries of which these builds hold a copy: a list with their versions, and then the licence of each. */
export function collectLicenses(root, builds) {
  const inputs = builds.flatMap(({ metafile }) =>
    Object.values(metafile.outputs).flatMap((one) => Object.keys(one.inputs)),
  );
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const licenses = new Map(
    [...folders].map((folder) => {
      const read = (file) => readFileSync(join(root, folder, file), 'utf8');
      const { name, version, license } = JSON.parse(read('package.json'));
      const file = readdirSync(join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
      return [`${name}@${version} (${license})`, file ? read(file).trim() : ''];
    }),
  );
  const names = [...licenses.keys()].sort();
  const notices = names.map((name) => `== ${name}\n\n${licenses.get(name)}`);
  return `${['These libraries are bundled:', names.join('\n'), ...notices].join('\n\n')}\n`;
}
