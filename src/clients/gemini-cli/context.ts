// The real client shows these rules on the layouts named `context-*` in test/data/measured/gemini-cli.jsonl.
import type { ContextEntry } from '../../briefing/context.js';
import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { frontmatterFields, splitFrontmatter } from '../../text/frontmatter.js';
import { stringsOf, valueAt } from '../../text/structured.js';
import { ancestors, child } from '../../tree/paths.js';
import type { ContextFile } from '../context-files.js';
import {
  type DefinitionReader,
  excludedBy,
  type FolderWalk,
  NO_DESCRIPTION,
  NO_FRONTMATTER,
  NO_NAME,
  readDefinitions,
  refused,
  SKILL_FILE,
} from '../model/definitions.js';
import { resolveWithHome } from '../model/imports.js';
import type { LoadContext } from '../model/loader.js';
import { asXml, offer, settleNames } from '../model/offers.js';
import { lastValue, readText } from '../model/parts.js';
import { listHooks, listServers } from '../model/programs.js';
import { PROMPT_VARIABLE } from './facts.js';
import type { GeminiSettings } from './settings.js';

const SKILLS: FolderWalk = { names: SKILL_FILE, depth: [0, 1], skips: /^(?:\.|node_modules$)/ };
const AS_SKILL = asXml('    ');

export function offerContext(context: LoadContext, { userDir, layers }: GeminiSettings, ledger: Ledger): void {
  const { view, cwd, home } = context;
  const prompt = readPrompt(context, ledger);
  const folders = [
    child(cwd, '.agents'),
    child(cwd, '.gemini'),
    ...(home && userDir ? [child(home, '.agents'), userDir] : []),
  ];
  const isLenient = context.seenIn('0.72.0');
  // The older release finds no frontmatter after a byte order mark, or with a space after its first line.
  const read: DefinitionReader = (text) =>
    isLenient || /^---\r?\n/.test(text) ? readSkill(text, isLenient) : refused(NO_FRONTMATTER);
  const found = folders.flatMap((folder) =>
    settleNames(
      view,
      readDefinitions(view, `gemini ${isLenient}`, ['skill', child(folder, 'skills')], SKILLS, read),
      'chance',
    ),
  );
  const switched = lastValue(layers, 'skills', 'enabled');
  const findExclusion = (name: string) => {
    if (switched.value === false) return excludedBy('skills.enabled', switched.origin);
    if (prompt && !/\$\{AgentSkills\}/.test(prompt.text ?? '')) return excludedBy(PROMPT_VARIABLE, prompt.path);
    const layer = layers.find(({ values }) =>
      stringsOf(valueAt(values, 'skills', 'disabled')).some((one) => one.toLowerCase() === name.toLowerCase()),
    );
    return layer && excludedBy('skills.disabled', layer.origin);
  };
  ledger.context.push(
    ...(prompt ? [prompt] : []),
    ...settleNames(view, found, 'first').map((one) => offer({ ...findExclusion(one.name), ...one }, AS_SKILL)),
    ...listHooks(context, layers, ['SessionStart', 'BeforeAgent']),
    ...listServers(context, layers, 'mcpServers'),
  );
}

export function whyNotOffered({ cwd }: LoadContext, { folder, owner }: ContextFile): Verdict | null {
  return folder === '.gemini/agents' && owner === cwd ? skipped('unapproved') : null;
}

/** The variable may come from the nearest file of variables. The client fills each `${…}` in the prompt. */
function readPrompt(context: LoadContext, ledger: Ledger): ContextEntry | null {
  const { view, cwd, env } = context;
  const usual = child(cwd, '.gemini/system.md');
  const files = ancestors(cwd).flatMap((dir) => [child(dir, '.gemini/.env'), child(dir, '.env')]);
  // The root's `.env` holds secrets more often than this switch, so it is opened only where there is a prompt to choose.
  const cause = files.find((path) => view.isFile(path));
  const lines = cause && (cause.endsWith('/.gemini/.env') || view.isFile(usual)) ? readText(view, cause) : '';
  const value = (
    env[PROMPT_VARIABLE] ??
    new RegExp(`^(?:export )?${PROMPT_VARIABLE}=["']?([^"'#\\r\\n]*)`, 'm').exec(lines)?.[1] ??
    ''
  ).trim();
  const named = { kind: 'setting', name: 'system.md', setting: PROMPT_VARIABLE } as const;
  if (/^(?:0|false|)$/i.test(value)) {
    if (view.isFile(usual)) ledger.context.push({ ...named, path: usual, ...skipped('name-not-read') });
    return null;
  }
  const path = /^(?:1|true)$/i.test(value) ? usual : resolveWithHome(context, cwd, value);
  if (!view.isFile(path)) ledger.fail('client-fails', { setting: PROMPT_VARIABLE });
  const text = readText(view, path).trim();
  return /\$\{\w+\}/.test(text)
    ? {
        ...named,
        path,
        text,
        status: 'unknown',
        reason: 'indeterminate',
        setting: 'what the client fills its variables with',
      }
    : { ...named, path, text, status: 'loaded', reason: 'replaces-prompt', cause };
}

/** Frontmatter that is not YAML with two strings is scanned line by line. */
function readSkill(text: string, isLenient: boolean): ReturnType<DefinitionReader> {
  const source = splitFrontmatter(text)?.source;
  if (source === undefined) return refused(NO_FRONTMATTER);
  const fields = frontmatterFields(source, 'js-yaml');
  const isSound = typeof fields?.name === 'string' && typeof fields.description === 'string';
  const [name, description] = ['name', 'description'].map((key) =>
    isSound ? String(fields[key]) : scan(source, key, isLenient),
  );
  if (name === undefined || description === undefined) return refused(name === undefined ? NO_NAME : NO_DESCRIPTION);
  return { name: name.replace(/[:\\/<>*?"|]/g, '-'), description };
}

/**
 * The last value of a key at any depth. A description has the indented lines below it. A lenient release adds those that
 * are not indented and hold no key, and takes the marks of YAML off the value.
 */
function scan(source: string, key: string, isLenient: boolean): string | undefined {
  const more = isLenient ? '(?![\\w-]+[ \\t]*:)[ \\t]*' : '[ \\t]+';
  const lines = key === 'name' ? '.*' : `.*(?:\\r?\\n${more}[^\\s#].*)*`;
  const pattern = new RegExp(`^[ \\t]*${key}[ \\t]*:(${lines})`, isLenient ? 'gim' : 'gm');
  const value = [...source.matchAll(pattern)]
    .at(-1)?.[1]
    ?.trim()
    .replace(/\s*\n\s*/g, ' ');
  return isLenient ? value?.replace(/^[>|][-+]?(?: |$)/, '').replace(/^(["'])(.*)\1$/, '$2') : value;
}
