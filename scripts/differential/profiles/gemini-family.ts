import { posix } from 'node:path';
import type { Draft } from '../profile.js';

/** Settings that Gemini CLI and Qwen Code share. `own` adds the client's other keys under `context`. */
export function configureFamily(draft: Draft, folder: string, name: string, own: Record<string, () => object>): void {
  const { random, tree, home, cwd, prose } = draft;
  const nearby = (path: string) => posix.join(cwd, path);
  const variants: Record<string, () => object> = {
    'one name': () => ({ fileName: 'AGENTS.md' }),
    names: () => ({ fileName: ['AGENTS.md', 'CLAUDE.md', name] }),
    'a name with a folder': () => ({ fileName: ['.claude/CLAUDE.md', ' AGENTS.md '] }),
    'a name from a variable': () => {
      if (random.chance(50)) draft.env.NOTES = 'CLAUDE';
      return { fileName: `\${NOTES:-AGENTS}.md` };
    },
    'no names': () => ({ fileName: random.pick([[], '']) }),
    'flat imports': () => ({ importFormat: 'flat' }),
    'included directories': () => {
      const dir = random.pick(['..', 'extra', '../extra/deep']);
      tree[nearby(`${dir}/${name}`)] ??= prose();
      const listed = random.chance(10, 'settings: included directory missing') ? [dir, 'gone'] : [dir];
      return {
        includeDirectories: listed,
        ...(folder === '.qwen' ? { loadFromIncludeDirectories: random.chance(75) } : {}),
      };
    },
    'ignore file': () => {
      tree[nearby(`${folder}ignore`)] = `${random.pick(['src/', 'PKG', '*.ts', '*.md', '*.ts\n!f.ts'])}\n`;
      return {};
    },
    extension: () => {
      const manifest = { name: 'one', version: '1.0.0', contextFileName: random.pick([undefined, 'NOTES.md']) };
      home[`${folder}/extensions/one/${folder.slice(1)}-extension.json`] = JSON.stringify(manifest);
      home[`${folder}/extensions/one/${manifest.contextFileName ?? name}`] = prose();
      return {};
    },
    ...own,
  };
  const invent = () => ({ ...random.variant('settings', variants)(), ...random.variant('settings', variants)() });
  const comment = random.chance(15, 'settings: with a comment') ? '// Shared by the team.\n' : '';
  draft.addSettings(`${folder}/settings.json`, comment + JSON.stringify({ context: invent() }));
  if (random.chance(20, "settings: the user's own"))
    home[`${folder}/settings.json`] = JSON.stringify({ context: invent() });
  if (random.chance(15, 'settings: declared')) draft.declared['context.fileName'] = ['AGENTS.md'];
  if (random.chance(6, 'untrusted')) draft.trusted = false;
}
