// The real client shows these rules on the layouts named `context-*` in test/data/measured/codex.jsonl.

import type { ContextEntry } from '../../briefing/context.js';
import type { Ledger } from '../../briefing/ledger.js';
import { parseFrontmatter } from '../../text/frontmatter.js';
import { parseData, stringAt, valueAt } from '../../text/structured.js';
import { ancestors, basename, child, comparePaths, dirname, relative } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { VIRTUAL_HOME } from '../../tree/workspace.js';
import { nameByPath } from '../context-files.js';
import {
  type Definition,
  type DefinitionReader,
  entryOf,
  type FolderWalk,
  HIDDEN,
  NO_DESCRIPTION,
  optedOut,
  quoteValues,
  readDefinitions,
  readHeader,
  refused,
  SKILL_FILE,
  scalarText,
} from '../model/definitions.js';
import { EMPTY, findMisfit, MAPPING } from '../model/field-types.js';
import type { LoadContext } from '../model/loader.js';
import { cutDescription, type Framing, offer, settleNames } from '../model/offers.js';
import { lastValue, readText } from '../model/parts.js';
import { languageModelOf } from './language-models.js';
import type { CodexSettings } from './settings.js';
import { type Line, shareBudget } from './skill-budget.js';

/** The first release that offers skills by name alone, unless the feature is switched off. */
const OMITS_DESCRIPTIONS_SINCE = '0.177.3';
const OMIT = 'features.omit_skill_descriptions';
const MAX_NAME = 64;
const MAX_FULL_NAME = { older: 128, newer: 129 };
const PLUGIN_MANIFESTS = ['codex', 'claude', 'cursor'].map((client) => `.${client}-plugin/plugin.json`);
const MAX_DESCRIPTION = 1024;
/** The list may take this share of the language model's context window. */
const WINDOW_SHARE = 0.02;
/** The skills that come with the client and share its budget, each with the bytes of its description. */
const OWN_SKILLS = {
  older: { imagegen: 570, 'openai-docs': 463, 'plugin-creator': 471, 'skill-creator': 225, 'skill-installer': 225 },
  newer: { imagegen: 570, 'openai-docs': 624, 'skill-creator': 106, 'skill-installer': 225 },
};
/** A table gives each folder of skills a short name. This many bytes of it are not charged to the budget. */
const FREE_TABLE = { older: 158, newer: 142 };
const WALK: FolderWalk = { names: SKILL_FILE, depth: [0, 6], skips: HIDDEN, skipsLinkedFiles: true };
const FRAME: Framing = (name, description) => `- ${name}:${description ? ` ${description}` : ''}`;

type Skill = Definition & { folder: string };

export function offerSkills(context: LoadContext, settings: CodexSettings, ledger: Ledger): ContextEntry[] {
  const { view, home, since, seenIn } = context;
  const { dirs, userDir, layers } = settings;
  const isNewer = seenIn('0.177.3');
  const age = isNewer ? 'newer' : 'older';
  const setting = (key: string) => lastValue(layers, ...key.split('.'));
  const read: DefinitionReader = (text, _, path) => {
    const real = view.realPath(path);
    const skill = readSkill(text, nameByPath(real), readText(view, child(dirname(path), 'agents/openai.yaml')));
    const plugin = skill.name === undefined ? null : findPluginName(view, dirname(real));
    if (plugin === null) return skill;
    const name = `${plugin}:${skill.name}`;
    return [...name].length > MAX_FULL_NAME[age]
      ? refused(`with its plugin's name, its name is longer than ${MAX_FULL_NAME[age]} characters`)
      : { ...skill, name };
  };
  const byName = (a: Skill, b: Skill) =>
    comparePaths(a.name, b.name) || comparePaths(view.realPath(a.path), view.realPath(b.path));
  const skillsIn = (folders: readonly string[]) =>
    folders.flatMap((folder) =>
      readDefinitions(view, `codex ${age}`, ['skill', folder], WALK, read).map((one) => ({ ...one, folder })),
    );
  // For these skills even an empty `.git` folder ends the search.
  const nearestRoot = settings.markers.includes('.git')
    ? dirs.findLastIndex((dir) => view.exists(child(dir, '.git')))
    : 0;
  const own = skillsIn([
    ...dirs.toReversed().map((dir) => child(dir, '.codex/skills')),
    ...dirs.slice(Math.max(0, nearestRoot)).map((dir) => child(dir, '.agents/skills')),
  ]);
  const users = skillsIn(home && userDir ? [child(userDir, 'skills'), child(home, '.agents/skills')] : []);
  const settled = settleNames(view, [...own, ...users], 'all') as Skill[];
  const all = [own, users].flatMap((group) => settled.filter((one) => group.includes(one)).sort(byName));
  if (all.length === 0) return [];

  const switched = setting('skills.include_instructions');
  if (switched.value === false)
    return all.map((one) =>
      entryOf(one, {
        status: 'skipped',
        reason: 'excluded',
        setting: 'skills.include_instructions',
        cause: switched.origin,
      }),
    );

  const asked = setting(OMIT).value;
  const omits = asked === undefined ? since(OMITS_DESCRIPTIONS_SINCE) : asked === true && isNewer;
  const model = languageModelOf(context, settings);
  ledger.model = model.name;
  const window = Number(setting('model_context_window').value ?? model.window);
  const tokens = Number(
    (isNewer ? setting('skills.max_context_tokens').value : undefined) ?? Math.floor(window * WINDOW_SHARE),
  );

  const offered = all.filter(({ verdict }) => !verdict);
  const system = child(userDir ?? child(VIRTUAL_HOME, '.codex'), 'skills/.system');
  const builtIn = Object.entries(OWN_SKILLS[age]).map(([name, length]) => ({
    name,
    // The older text of one of them has two dashes of three bytes each, which the budget deals out as one character.
    description: length === OWN_SKILLS.older['openai-docs'] ? `——${'x'.repeat(length - 6)}` : 'x'.repeat(length),
    folder: system,
    path: `${system}/${name}/SKILL.md`,
  }));
  const listed = [...builtIn, ...offered];
  const lines = listed.map(
    ({ name, description, folder, path }): Line => ({
      frame: `- ${name}: (file: r0/${relative(folder, path)})\n`,
      description: omits ? '' : description,
    }),
  );
  const table = [...new Set(listed.map(({ folder }) => `- \`r0\` = \`${folder}\`\n`))].join('');
  const tableCost = Math.ceil(Math.max(0, Buffer.byteLength(table) - FREE_TABLE[age]) / 4);
  const kept = shareBudget(lines, tokens - tableCost).slice(builtIn.length);
  const over = {
    reason: 'over-budget',
    limit: tokens * 4,
    ...(isNewer && { setting: 'skills.max_context_tokens' }),
  } as const;
  const omitted = {
    reason: 'description-omitted',
    setting: OMIT,
    ...(asked === undefined && { since: OMITS_DESCRIPTIONS_SINCE }),
  } as const;
  const keptOf = new Map(offered.map((one, at) => [one, kept[at]]));
  return all.map((one) => {
    const description = keptOf.get(one);
    if (description === null) return entryOf(one, { status: 'skipped', ...over });
    return description === undefined || description === one.description
      ? offer(one, FRAME)
      : offer(one, FRAME, [description, omits ? omitted : over]);
  });
}

/** A skill that lies in a plugin's folder is named after the nearest one, although the plugin is not installed. */
function findPluginName(view: FileView, dir: string): string | null {
  for (const root of ancestors(dir)) {
    const manifest = PLUGIN_MANIFESTS.map((name) => child(root, name)).find((path) => view.isFile(path));
    const parsed = manifest === undefined ? null : parseData(readText(view, manifest), 'json');
    if (!parsed?.ok) continue;
    const name = stringAt(parsed.value, 'name');
    return name?.trim() ? name : basename(root);
  }
  return null;
}

/** `policy` is the text of the `agents/openai.yaml` beside the skill. */
function readSkill(text: string, byPath: string, policy: string): ReturnType<DefinitionReader> {
  if (text.startsWith('\uFEFF')) return refused('a byte order mark hides its frontmatter');
  const isAwkward = (value: string) => /:\s/.test(value) || (/^[[{@`]/.test(value) && !parseFrontmatter(value).ok);
  const header = readHeader(text, 'serde', (source) => quoteValues(source, isAwkward));
  if (typeof header === 'string') return refused(header);
  const [named, description] = [header.fields.name, header.fields.description].map((value) =>
    scalarText(value)?.trim().replace(/\s+/g, ' '),
  );
  const name = named || byPath;
  if (!description) return refused(NO_DESCRIPTION);
  const misfit = findMisfit(header.fields, { metadata: [MAPPING, EMPTY] });
  if (misfit) return refused(misfit);
  if ([...name].length > MAX_NAME) return refused(`its name is longer than ${MAX_NAME} characters`);
  const parsed = policy === '' ? null : parseData(policy, 'yaml');
  const isManual = parsed?.ok && valueAt(parsed.value, 'policy', 'allow_implicit_invocation') === false;
  return {
    name,
    ...cutDescription(description, MAX_DESCRIPTION, '...'),
    ...(isManual && optedOut('allow_implicit_invocation')),
  };
}
