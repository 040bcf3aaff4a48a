// How the client finds and reads skills, commands, sub-agents and output styles.

import { ancestors, basename, child, dirname, isInside, relative } from '../../tree/paths.js';
import { nameByPath } from '../context-files.js';
import {
  type Definition,
  type DefinitionReader,
  FOR_USER_ONLY,
  type Header,
  isOn,
  MARKDOWN,
  NO_DESCRIPTION,
  NO_FRONTMATTER,
  NO_NAME,
  optedOut,
  readDefinitions,
  refused,
  SKILL_FILE,
  scalarText,
} from '../model/definitions.js';
import { documentOf } from './document.js';
import type { ClaudeRun } from './run.js';
import { findBrokenGuard } from './validity.js';

/** A description that is taken from the first line of the text may have this many characters. */
const MAX_FIRST_LINE = 100;

/** The project's folders of one kind, nearest first. The search ends at the git root, or short of the home directory. */
export function projectFolders({ view, cwd, checkout, context }: ClaudeRun, name: string): string[] {
  const dirs = ancestors(cwd).filter((dir) => isInside(checkout?.root ?? '/', dir));
  const end = dirs.indexOf(context.home ?? '');
  const folderIn = (dir: string) => child(dir, `.claude/${name}`);
  // A worktree that has no such folder borrows that of the checkout which owns it.
  const lent =
    checkout && !view.exists(folderIn(checkout.root)) && checkout.owner !== checkout.root ? [checkout.owner] : [];
  return [...(end < 0 ? dirs : dirs.slice(0, end)), ...lent].map(folderIn);
}

export function userFolders({ settings }: ClaudeRun, name: string): string[] {
  return settings.configDir ? [child(settings.configDir, name)] : [];
}

export function headerOf({ view, behaviour }: ClaudeRun, path: string): Header {
  return documentOf(view.bytes(path), behaviour).header;
}

function dialectOf({ behaviour }: ClaudeRun): string {
  return `claude ${behaviour.skipsBom} ${behaviour.mendsCrlfFrontmatter}`;
}

/** A skill goes by the name of its folder, whatever its frontmatter says. */
export function readSkills(run: ClaudeRun, folder: string): readonly Definition[] {
  const read: DefinitionReader = (_, __, path) => describe(headerOf(run, path), 'Skill');
  return readDefinitions(run.view, dialectOf(run), ['skill', folder], { names: SKILL_FILE, depth: [1, 1] }, read);
}

/** A command in a folder is named `folder:name`. A folder with a SKILL.md is one command. */
export function readCommands(run: ClaudeRun, folder: string): readonly Definition[] {
  const read: DefinitionReader = (_, name, path) => {
    const isSkill = /^skill\.md$/i.test(basename(path));
    if (!isSkill && run.view.isFile(child(dirname(path), 'SKILL.md')))
      return { verdict: { status: 'skipped', reason: 'shadowed', cause: child(dirname(path), 'SKILL.md') } };
    const place = relative(folder, isSkill ? dirname(path) : path.slice(0, -'.md'.length));
    return {
      name: place === '.' ? name : place.replaceAll('/', ':'),
      ...describe(headerOf(run, path), 'Custom command'),
    };
  };
  return readDefinitions(run.view, dialectOf(run), ['command', folder], { names: MARKDOWN }, read);
}

function describe({ fields, body }: Header, fallback: string): ReturnType<DefinitionReader> {
  const line =
    /\S.*/
      .exec(body)?.[0]
      .trim()
      .replace(/^#+\s+(?=.)/, '') ?? fallback;
  const first = line.length > MAX_FIRST_LINE ? `${line.slice(0, MAX_FIRST_LINE - 3)}...` : line;
  const parts = [scalarText(fields.description)?.trim() || first, String(fields.when_to_use ?? '')];
  return {
    description: parts.filter(Boolean).join(' - '),
    fields,
    ...(isOn(fields[FOR_USER_ONLY]) && optedOut(FOR_USER_ONLY)),
  };
}

/** A plugin's sub-agent needs neither a name nor a description. */
export function readAgents(run: ClaudeRun, folder: string, plugin?: string): readonly Definition[] {
  const read: DefinitionReader = (_, __, path) => {
    const { fields } = headerOf(run, path);
    const [name, description] = [fields.name, fields.description].map((value) =>
      typeof value === 'string' && value !== '' ? value : undefined,
    );
    if (plugin !== undefined) {
      const folders = relative(folder, dirname(path))
        .split('/')
        .filter((part) => part !== '.');
      return {
        name: [plugin, ...folders, name ?? nameByPath(path)].join(':'),
        description: description?.trim() ?? `Agent from ${plugin} plugin`,
      };
    }
    if (name === undefined) return refused(Object.keys(fields).length === 0 ? NO_FRONTMATTER : NO_NAME);
    if (/^-|:/.test(name)) return refused('its name holds a colon or starts with a dash');
    const misfit = run.behaviour.checksAgentHooks && findBrokenGuard(fields.hooks);
    if (misfit) return refused(misfit);
    return description === undefined
      ? refused(NO_DESCRIPTION)
      : { name, description: description.replaceAll('\\n', '\n') };
  };
  return readDefinitions(
    run.view,
    `${dialectOf(run)} ${run.behaviour.checksAgentHooks} ${plugin}`,
    ['agent', folder],
    { names: MARKDOWN },
    read,
  );
}

export function readStyles(run: ClaudeRun, folder: string): readonly Definition[] {
  const read: DefinitionReader = (_, name, path) => ({ name: scalarText(headerOf(run, path).fields.name) || name });
  return readDefinitions(run.view, dialectOf(run), ['style', folder], { names: MARKDOWN }, read);
}
