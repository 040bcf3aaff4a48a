// Each of these vendors documents the folders of its skills, and that a skill has a name and a description.
import { type Ledger, skipped } from '../../briefing/ledger.js';
import { child } from '../../tree/paths.js';
import { type DefinitionReader, FOR_USER_ONLY, readDefinitions, readHeader, SKILL_FILE } from '../model/definitions.js';
import type { ClientFacts } from '../model/facts.js';
import type { LoadContext, Session } from '../model/loader.js';
import { AS_LINE, offer, settleNames } from '../model/offers.js';
import { undocumented } from './parts.js';

/** Offers the well-formed skills at the project's root. No vendor gives the exact words, so the text is only the gist. */
export function offerDocumentedSkills(
  { view }: LoadContext,
  { contextFolders }: ClientFacts,
  root: string,
  ledger: Ledger,
): Pick<Session, 'whyNotOffered'> {
  const found = (contextFolders?.skill ?? []).flatMap((folder) =>
    readDefinitions(
      view,
      'documented',
      ['skill', child(root, folder)],
      { names: SKILL_FILE, depth: [1, 1] },
      readSkill,
    ),
  );
  ledger.context.push(...settleNames(view, found, 'chance').map((one) => offer(one, AS_LINE)));
  return {
    whyNotOffered: ({ kind }) => (kind === 'memory' || kind === 'style' ? skipped('folder-not-read') : undocumented()),
  };
}

const readSkill: DefinitionReader = (text, folder) => {
  const header = readHeader(text, 'strict');
  const {
    name,
    description,
    paths,
    [FOR_USER_ONLY]: isManual,
  } = typeof header === 'string' ? ({} as Record<string, unknown>) : header.fields;
  const isPlain =
    name === folder && typeof description === 'string' && description.length <= 1024 && !paths && !isManual;
  return isPlain ? { description: description.trim() } : { verdict: undocumented() };
};
