import type { ContextEntry } from '../../briefing/context.js';
import { skipped } from '../../briefing/ledger.js';
import { splitFrontmatter } from '../../text/frontmatter.js';
import type { FileView } from '../../tree/view.js';
import {
  type DefinitionReader,
  FOR_USER_ONLY,
  NO_DESCRIPTION,
  optedOut,
  readDefinitions,
  refused,
  SKILL_FILE,
  scanValue,
} from '../model/definitions.js';
import { asXml, cutDescription, offer, settleNames } from '../model/offers.js';
import type { EditorSettings } from './settings.js';

/** In characters. Once the entries fill `list`, the skills that follow are offered by name alone. */
const LIMITS = { description: 1024, list: 15_000 } as const;
const AS_ENTRY = asXml('', (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'));
const FRAMING = '<skill>\n\n<file></file>\n</skill>\n'.length;

export function offerContext(view: FileView, settings: EditorSettings): ContextEntry[] {
  const skills = settings
    .locate('chat.agentSkillsLocations')
    .flatMap((folder) =>
      readDefinitions(view, 'vscode', ['skill', folder], { names: SKILL_FILE, depth: [1, 1] }, readSkill),
    );
  const agents = settings
    .locate('chat.agentFilesLocations')
    .flatMap((folder) =>
      readDefinitions(view, 'vscode', ['agent', folder], { names: /(?<!^README)\.md$/, depth: [0, 0] }, readAgent),
    );
  let left: number = LIMITS.list;
  return [
    ...settleNames(view, skills, 'first').map((one) => {
      if (!settings.isOn('use_agent_skills'))
        return offer({ ...one, verdict: skipped('excluded', settings.blame('use_agent_skills')) }, AS_ENTRY);
      if (!one.verdict) left -= AS_ENTRY(one.name, one.description).length + one.path.length + FRAMING;
      return offer(one, AS_ENTRY, left < 0 ? [null, { reason: 'over-budget', limit: LIMITS.list }] : undefined);
    }),
    ...settleNames(view, agents, 'all').map((one) => offer(one, AS_ENTRY)),
  ];
}

/** The editor has a parser of its own, which takes what YAML refuses. */
function readKeys(text: string): (key: string) => string | undefined {
  const source = splitFrontmatter(text)?.source ?? '';
  return (key) => scanValue(source, key);
}

const readSkill: DefinitionReader = (text) => {
  const field = readKeys(text);
  const description = field('description')?.replace(/<[^>]+>/g, '');
  if (!description) return refused(NO_DESCRIPTION);
  return {
    ...cutDescription(description, LIMITS.description),
    ...(field(FOR_USER_ONLY) === 'true' && optedOut(FOR_USER_ONLY)),
  };
};

const readAgent: DefinitionReader = (text, byPath) => {
  const field = readKeys(text);
  return {
    name: field('name') || byPath,
    description: field('description') ?? '',
    ...(field(FOR_USER_ONLY) === 'true' && optedOut(FOR_USER_ONLY)),
  };
};
