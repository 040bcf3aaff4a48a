import { readFileSync } from 'node:fs';

export function readCases(name) {
  const text = readFileSync(new URL(`../data/${name}.jsonl`, import.meta.url), 'utf8');
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** A long file is written as a head, a line to repeat and a tail. `{root}` stands for the repository's own path. */
export function expandTree(tree, root) {
  const expand = (entry) => {
    if (typeof entry === 'string') return entry.replaceAll('{root}', root);
    return entry.repeat ? entry.head + entry.repeat.repeat(entry.times) + entry.tail : entry;
  };
  return Object.fromEntries(Object.entries(tree).map(([path, entry]) => [path, expand(entry)]));
}

export function skill(name, description = `Use it to ${name}.`, more = '') {
  return `---\nname: ${name}\ndescription: ${description}\n${more}---\nFollow the steps.\n`;
}
