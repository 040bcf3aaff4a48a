// The real client shows these rules on the layouts named `context-*` in test/data/measured/goose.jsonl.

import type { ContextEntry } from '../../briefing/context.js';
import { child } from '../../tree/paths.js';
import {
  type DefinitionReader,
  type FolderWalk,
  MARKDOWN,
  NO_DESCRIPTION,
  NO_FRONTMATTER,
  NO_NAME,
  readDefinitions,
  readHeader,
  refused,
  SKILL_FILE,
  scalarText,
} from '../model/definitions.js';
import { EMPTY, type FieldTypes, findMisfit, MAPPING, NUMBER, TEXT, TRUTH } from '../model/field-types.js';
import type { LoadContext } from '../model/loader.js';
import { cutDescription, offer, settleNames } from '../model/offers.js';
import { gooseFacts } from './facts.js';

const MAX_AGENT_DESCRIPTION = 160;
const WALKS: Record<'skill' | 'agent', FolderWalk> = {
  skill: { names: SKILL_FILE, skips: /^\.(?:git|hg|svn)$/ },
  agent: { names: MARKDOWN, depth: [0, 0], skipsLinkedFiles: true },
};
const TYPES: Record<'skill' | 'agent', FieldTypes> = {
  skill: { metadata: [MAPPING, EMPTY] },
  agent: { model: [TEXT, NUMBER, TRUTH, EMPTY] },
};

/** Only the launch directory counts, and then the home directory. Within one folder, the disk's order decides a clash. */
export function offerContext({ view, cwd, home }: LoadContext): ContextEntry[] {
  const find = (kind: 'skill' | 'agent') => {
    const folders = (home ? [cwd, home] : [cwd]).flatMap((dir) =>
      (gooseFacts.contextFolders?.[kind] ?? []).flatMap((folder) =>
        dir === home && folder === '.goose/skills' ? child(dir, '.config/goose/skills') : child(dir, folder),
      ),
    );
    const found = folders.flatMap((folder) =>
      settleNames(
        view,
        readDefinitions(view, 'goose', [kind, folder], WALKS[kind], (text) => read(text, kind)),
        'chance',
      ),
    );
    return settleNames(view, found, 'first');
  };
  return [
    ...find('skill').map((one) => offer(one, (name, description) => `• ${name} - ${description}`)),
    ...find('agent').map((one) =>
      offer(
        { ...one, ...cutDescription(one.description, MAX_AGENT_DESCRIPTION, '...') },
        (name, description) => `• ${name} — ${description}`,
      ),
    ),
  ];
}

/** The frontmatter is whatever stands between the first two `---`, even in the middle of a line. */
function read(text: string, kind: 'skill' | 'agent'): ReturnType<DefinitionReader> {
  const [, source, body] = text.split('---', 3);
  if (body === undefined) return refused(NO_FRONTMATTER);
  const header = readHeader(`---\n${source?.trim()}\n---\n`, 'serde');
  if (typeof header === 'string') return refused(header);
  const [name, description] = [header.fields.name, header.fields.description ?? (kind === 'agent' ? 'Agent' : '')].map(
    scalarText,
  );
  if (!name || description === undefined) return refused(name ? NO_DESCRIPTION : NO_NAME);
  const misfit = findMisfit(header.fields, TYPES[kind]);
  return misfit ? refused(misfit) : { name, description };
}
