// Adds skills, sub-agents, commands and texts in settings to a layout.
import { posix } from 'node:path';
import type { ClientFacts } from '../../src/clients/model/facts.js';
import type { Draft } from './profile.js';

const { join, relative, dirname } = posix;
const NAMES = ['ship', 'review', 'db-migrate', 'Notes', 'run', 'a_b.c'];
const FILLER = ' It also covers related work.';

/** `dirs` are the directories of the layout. */
export function addContext(draft: Draft, { contextFolders = {} }: ClientFacts, dirs: readonly string[]): void {
  const { random, tree, home } = draft;
  const writer = new DefinitionWriter(draft);
  const pickOwner = () => (random.chance(65) ? random.pick(['.', draft.cwd]) : random.pick([...dirs, '..']));
  const folders = [...(contextFolders.skill ?? []), '.agents/skills', '.claude/skills'];
  for (let left = random.chance(85, 'skills') ? random.int(1, 6) : 0; left > 0; left--) {
    const isOwn = random.chance(6, 'skills: of the user');
    writer.addSkill(isOwn ? home : tree, join(isOwn ? '.' : pickOwner(), random.pick(folders)));
  }
  if (random.chance(10, 'skills: over the budget')) {
    const [folder, length] = [join(draft.cwd, random.pick(folders)), random.pick([6, 18, 32])];
    for (let serial = random.int(15, 70); serial > 0; serial--)
      tree[`${folder}/job${serial}/SKILL.md`] =
        `---\nname: job${serial}\ndescription: ${writer.words()}${FILLER.repeat(random.int(length / 2, length))}\n---\nSteps.\n`;
  }
  for (const kind of ['agent', 'command'] as const) {
    const own = contextFolders[kind] ?? [];
    for (let left = own.length > 0 && random.chance(45, `${kind}s`) ? random.int(1, 3) : 0; left > 0; left--) {
      const [folder, name] = [random.pick(own), writer.name()];
      const path = join(pickOwner(), folder, random.chance(12, `${kind}s: in a folder`) ? 'team' : '.', name);
      if (folder === '.codex/agents') tree[`${path}.toml`] = writer.role(name);
      else tree[`${path}${folder === '.github/agents' ? '.agent' : ''}.md`] = writer.definition(name);
    }
  }
}

class DefinitionWriter {
  #serial = 0;

  constructor(readonly draft: Draft) {}

  words(): string {
    return `Use it for task number ${++this.#serial}, which is TASK${this.#serial}X.`;
  }

  name(): string {
    const { random } = this.draft;
    return random.chance(30, 'definitions: names that may clash') ? random.pick(NAMES) : `task-${++this.#serial}`;
  }

  addSkill(tree: Draft['tree'], folder: string): void {
    const { random } = this.draft;
    const name = this.name();
    const [dir, text] = [join(folder, name), this.definition(name)];
    const taken = Object.keys(tree);
    if (taken.some((path) => `${path}/`.startsWith(`${dir}/`) || path === folder)) return;
    const put = (path: string) => Object.assign(tree, { [path]: text });
    const link = (from: string, to: string) =>
      Object.assign(tree, { [from]: { link: relative(`/x/y/${dirname(from)}`, `/x/y/${to}`) } });
    const kept = `shared/${name}-${++this.#serial}`;
    if (!random.chance(25)) put(`${dir}/SKILL.md`);
    else
      random.variant('skills', {
        'in a category': () => put(`${folder}/team/${name}/SKILL.md`),
        hidden: () => put(`${folder}/.${name}/SKILL.md`),
        'in lower case': () => put(`${dir}/skill.md`),
        'a loose file': () => put(`${dir}.md`),
        'a linked folder': () => put(`${kept}/SKILL.md`) && link(dir, kept),
        'a linked file': () => put(`${kept}.md`) && link(`${dir}/SKILL.md`, `${kept}.md`),
        'one inside another': () =>
          Object.assign(put(`${dir}/SKILL.md`), { [`${dir}/inner/SKILL.md`]: this.definition('inner') }),
        'a dangling link': () => link(dir, 'gone'),
      })();
  }

  role(name: string): string {
    const lines = [`name = "${name}"`, `description = "${this.words()}"`, `developer_instructions = "${this.words()}"`];
    return `${lines.filter(() => !this.draft.random.chance(6, 'agents: a key is missing')).join('\n')}\n`;
  }

  definition(name: string): string {
    const { random } = this.draft;
    const [words, body] = [this.words(), `# Steps\n\n${this.words()}\n`];
    const usual = { name: `name: ${name}\n`, description: `description: ${words}\n`, more: '', before: '' };
    const odd = random.chance(55)
      ? {}
      : random.variant<Partial<typeof usual>>('frontmatter of a definition', {
          'no name': { name: '' },
          'another name': { name: `name: other-${this.#serial}\n` },
          'a name with spaces': { name: `name: Task ${this.#serial}\n` },
          'no description': { description: '' },
          'a colon in the description': { description: `description: When: ${words}\n` },
          'a quoted description': { description: `description: "${words} Say \\"<b>\\" & it's done."\n` },
          'a description of several lines': {
            description: `description: |\n  ${words}\n  - first: one\n\n  Then the rest.\n`,
          },
          'a folded description': { description: `description: >-\n  ${words}\n  And more.\n` },
          'a long description': { description: `description: ${words}${FILLER.repeat(random.pick([30, 40, 60]))}\n` },
          'a description outside ASCII': { description: `description: ${words} Vérifie 漢字.\n` },
          'when to use': { more: `when_to_use: ${this.words()}\n` },
          'for the user only': { more: 'disable-model-invocation: true\n' },
          'for the language model only': { more: 'user-invocable: false\n' },
          'other keys': { more: 'license: MIT\nmetadata:\n  owner: team\n' },
          'a hint in brackets': { more: 'argument-hint: [one] [two]\n' },
          paths: { more: 'paths: "**/*.ts"\n' },
          'a byte order mark': { before: '\uFEFF' },
          'a blank line first': { before: '\n' },
        });
    const parts = { ...usual, ...odd };
    if (random.chance(4, 'frontmatter of a definition: none')) return body;
    const text = `${parts.before}---\n${parts.name}${parts.description}${parts.more}---\n\n${body}`;
    return random.chance(6, 'definitions: CRLF') ? text.replaceAll('\n', '\r\n') : text;
  }
}
