// The real client shows these rules on the layouts named `context-*` in test/data/measured/droid.jsonl.

import type { ContextEntry } from '../../briefing/context.js';
import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { frontmatterFields, splitFrontmatter } from '../../text/frontmatter.js';
import { stringsOf } from '../../text/structured.js';
import { basename, child, isInside, relative, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import {
  type Definition,
  type DefinitionReader,
  excludedBy,
  FOR_USER_ONLY,
  type Header,
  MARKDOWN,
  NO_DESCRIPTION,
  NO_FRONTMATTER,
  NO_NAME,
  optedOut,
  readDefinitions,
  refused,
  SKILL_FILE,
  scanLines,
} from '../model/definitions.js';
import { type FieldTypes, findMisfit, MAPPING, TEXT, TEXTS, TRUTH } from '../model/field-types.js';
import type { LoadContext } from '../model/loader.js';
import { AS_LINE, cutDescription, type Framing, offer, settleNames } from '../model/offers.js';
import { readLayers } from '../model/parts.js';
import { FOLDERS } from './facts.js';

/** In characters. The two lists are as long as this with the language model of a probe. */
const LIMITS = { description: 1024, skills: 15_000, droids: 10_000 } as const;
/** What each of the client's own skills takes of the list, unless another skill has its name. */
const OWN_SKILLS: Readonly<Record<string, number>> = {
  'agent-browser': 398,
  tuistory: 193,
  'detect-overlapping-workstreams': 343,
  'install-code-review': 251,
  'install-triage': 381,
  review: 258,
  simplify: 134,
  'session-navigation': 301,
  'pdf-document': 201,
  powerpoint: 207,
  excel: 198,
  'word-document': 181,
  'install-qa': 274,
  'security-review': 361,
  'deep-security-review': 847,
  incident: 253,
  wiki: 115,
  'wiki-video-gen': 199,
  'install-wiki': 221,
  'browse-wiki': 65,
};

const SKILL_TYPES: FieldTypes = {
  'allowed-tools': [TEXT, TEXTS],
  tools: [TEXT, TEXTS],
  'user-invocable': [TRUTH],
  [FOR_USER_ONLY]: [TRUTH],
  enabled: [TRUTH],
  metadata: [MAPPING],
  license: [TEXT],
  compatibility: [TEXT],
};
/** A droid with a value of another type is listed as if it had no frontmatter. */
const DROID_TYPES: FieldTypes = {
  tools: [TEXT, TEXTS],
  mcpServers: [TEXT, TEXTS],
  model: [TEXT],
  reasoningEffort: [TEXT],
};

const AS_SKILL: Framing = (name, description) => (description === null ? name : `${name}: ${description}`);

/** Records what is offered at launch. `dirs` start with the nearest. The result gives what entering others adds. */
export function offerContext(
  { view, home }: LoadContext,
  dirs: readonly string[],
  ledger: Ledger,
): (entered: readonly string[]) => ContextEntry[] {
  const [own] = FOLDERS;
  const within = (owners: readonly string[], folders: readonly string[]) =>
    owners.flatMap((dir) => folders.map((folder) => child(dir, folder)));
  const personal = home ? [home] : [];
  const settings = readLayers(view, within([...dirs, ...personal], [`${own}/settings.json`]), 'json5ish', ledger);
  const readSkills = (places: readonly string[]) =>
    places
      .flatMap((place) => findSkills(view, child(place, 'skills')))
      .map((one): Definition => {
        const layer = settings.find(({ values }) =>
          stringsOf(values.disabledSkills).some((name) => slug(name) === slug(one.name)),
        );
        return layer ? { ...one, ...excludedBy('disabledSkills', layer.origin) } : one;
      });
  const atLaunch = readSkills(within([...dirs, ...personal], FOLDERS));
  const settle = (all: readonly Definition[]) => settleNames(view, all, 'first', ({ name }) => slug(name));
  const droids = within([...dirs, ...personal], [`${own}/droids`]).flatMap((folder) =>
    readDefinitions(view, 'droid', ['agent', folder], { names: MARKDOWN, depth: [0, 0] }, readDroid),
  );
  const skills = settle(atLaunch);
  ledger.context.push(...fitSkills(skills), ...fitDroids(settleNames(view, droids, 'first'), home));
  const readEntered = (dir: string) =>
    readSkills(within([dir], FOLDERS)).map(
      (one): Definition => ({ ...one, verdict: judgeLink(view, dir, one.path) ?? one.verdict }),
    );
  const isLinked = ({ verdict }: Definition) => verdict?.reason === 'link-not-followed';
  return (entered) => {
    const found = entered.filter((dir) => !dirs.includes(dir)).flatMap(readEntered);
    const added = settle([...atLaunch, ...found.filter((one) => !isLinked(one))]).slice(skills.length);
    // What is found later is offered whole, even where it is meant for the user alone.
    return [...added, ...found.filter(isLinked)].map(({ uncut: _, ...one }) => {
      const verdict = one.verdict?.detail === FOR_USER_ONLY ? undefined : one.verdict;
      return { ...offer({ ...one, verdict, description: String(one.fields?.description) }, AS_LINE), phase: 'lazy' };
    });
  };
}

/** The search of a directory that is entered after the launch follows no link below a folder such as `.factory`. */
export function judgeLink(view: FileView, dir: string, skill: string): Verdict | null {
  const [folder = '', ...rest] = relative(dir, skill).split('/');
  const direct = resolve(view.realPath(child(dir, folder)), rest.join('/'));
  return view.realPath(skill) === direct ? null : skipped('link-not-followed');
}

function slug(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
}

function findSkills(view: FileView, folder: string): readonly Definition[] {
  return readDefinitions(
    view,
    'droid',
    ['skill', folder],
    { names: SKILL_FILE, depth: [1, 99], stops: true },
    readSkill,
  );
}

/** Frontmatter that is not YAML is read line by line. A byte order mark, or a space after the first dashes, hides it. */
function readLoosely(text: string): Header | string {
  const found = /^---\r?\n/.test(text) && splitFrontmatter(text);
  if (!found) return NO_FRONTMATTER;
  return {
    fields: frontmatterFields(found.source, 'js-yaml') ?? scanLines(found.source, `"'`, '[ \\t]*'),
    body: text.slice(found.end),
  };
}

const readSkill: DefinitionReader = (text) => {
  const header = readLoosely(text);
  if (typeof header === 'string') return refused(header);
  const { fields, body } = header;
  const { name, description } = fields;
  if (typeof name !== 'string') return refused(NO_NAME);
  if (typeof description !== 'string' || description === '') return refused(NO_DESCRIPTION);
  const misfit = findMisfit(fields, SKILL_TYPES);
  if (misfit) return refused(misfit);
  if (!/^[a-z0-9-]+$/.test(name)) return refused('its name holds more than lower-case letters, digits and hyphens');
  if (body.trim() === '') return refused('it has no text below its frontmatter');
  const optOut = fields.enabled === false ? 'enabled' : fields[FOR_USER_ONLY] === true && FOR_USER_ONLY;
  const line = description.replace(/\s+/g, ' ').trim() || 'No description provided';
  return { name, fields, ...cutDescription(line, LIMITS.description, '…'), ...(optOut && optedOut(optOut)) };
};

const readDroid: DefinitionReader = (text, _, path) => {
  const byPath = basename(path).slice(0, -'.md'.length);
  const header = readLoosely(text);
  const isUsable = typeof header !== 'string' && !findMisfit(header.fields, DROID_TYPES);
  const { name, description }: Header['fields'] = isUsable ? header.fields : {};
  return { name: typeof name === 'string' && name ? name : byPath, description: String(description ?? '') };
};

/** Every name is listed. Each description, in turn, is added if all of it still fits. */
function fitSkills(skills: readonly Definition[]): ContextEntry[] {
  const taken = [
    ...Object.entries(OWN_SKILLS).flatMap(([own, length]) =>
      skills.some(({ name }) => slug(name) === own) ? [] : length,
    ),
    ...skills.flatMap(({ name, verdict }) => (verdict ? [] : name.length + 1)),
  ];
  // The last line has no line end.
  let left = taken.reduce((rest, length) => rest - length, LIMITS.skills + 1);
  return skills.map((one) => {
    const cost = one.verdict ? 0 : one.description.length + ': '.length;
    if (cost > left) return offer(one, AS_SKILL, [null, { reason: 'over-budget', limit: LIMITS.skills }]);
    left -= cost;
    return offer(one, AS_SKILL);
  });
}

/** Each description gets the same share of what the names leave. */
function fitDroids(droids: readonly Definition[], home: string | null): ContextEntry[] {
  const listed = droids.filter(({ verdict }) => !verdict);
  const place = ({ path }: Definition) => (home && isInside(home, path) ? 'personal' : 'project');
  const taken = listed.reduce((sum, one) => sum + `${one.name}:(location: ${place(one)})`.length, 0);
  const share = Math.floor(Math.max(0, LIMITS.droids - taken) / listed.length);
  return droids.map((one) => {
    const { description, uncut } = cutDescription(one.description, share, '…');
    return offer(one, AS_LINE, uncut && [description, { reason: 'over-budget', limit: LIMITS.droids }]);
  });
}
