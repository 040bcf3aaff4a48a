import type { ContextEntry } from '../../briefing/context.js';
import { child } from '../../tree/paths.js';
import { type DefinitionReader, optedOut, readDefinitions, refused, SKILL_FILE } from '../model/definitions.js';
import type { LoadContext } from '../model/loader.js';
import { offer, settleNames } from '../model/offers.js';
import { readParts } from './rules.js';

/** A later skill replaces an earlier one of its name. */
const FOLDERS = { project: ['.clinerules', '.cline', '.claude', '.agents'], home: ['.cline', '.agents'] };

/** The language model is given the names alone, and never a description. */
export function offerSkills({ view, home }: LoadContext, root: string): ContextEntry[] {
  const places = [
    ...FOLDERS.project.map((folder) => child(root, folder)),
    ...(home ? FOLDERS.home.map((folder) => child(home, folder)) : []),
  ];
  const found = places.flatMap((place) =>
    readDefinitions(view, 'cline', ['skill', child(place, 'skills')], { names: SKILL_FILE, depth: [0, 1] }, readSkill),
  );
  return settleNames(view, found.reverse(), 'first', ({ name }) => name.toLowerCase()).map((one) => offer(one, String));
}

const readSkill: DefinitionReader = (text, folder) => {
  const { name = folder, fault, offBy, bodyAt } = readParts(text, ['name', 'description']);
  if (fault) return refused(fault);
  if (text.slice(bodyAt).trim() === '') return refused('it has no text below its frontmatter');
  return { name: name.includes(':') ? name.toLowerCase() : name, ...(offBy && optedOut(offBy)) };
};
