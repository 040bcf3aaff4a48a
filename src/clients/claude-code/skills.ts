// The real client shows these rules on the layouts named `context-*` in test/data/measured/claude-code.jsonl.
import type { ContextEntry } from '../../briefing/context.js';
import { stringsOf } from '../../text/structured.js';
import { isIgnored } from '../../tree/gitignore.js';
import { child, dirname, isInside, relative } from '../../tree/paths.js';
import { contextFolderOf } from '../context-files.js';
import { type Definition, entryOf, excludedBy, scalarText } from '../model/definitions.js';
import { AS_LINE, cutDescription, type Framing, offer, settleNames } from '../model/offers.js';
import { lastValue } from '../model/parts.js';
import { projectFolders, readCommands, readSkills, userFolders } from './definitions.js';
import type { Plugin } from './plugins.js';
import { routeTo } from './route.js';
import type { ClaudeRun } from './run.js';
import { isTameScope, matchesScope, patternsOf } from './scope.js';
import { budgetOf, FRACTION, fitEntries, isOwnSkill } from './skill-budget.js';

const MAX_DESCRIPTION = { setting: 'skillListingMaxDescChars', usual: 1536 };
const OVERRIDES = 'skillOverrides';
const LATE = {
  verdict: { status: 'unknown', reason: 'indeterminate', setting: 'when the client next renews its list' },
} as const;

/** Every skill and command that the launch finds, in the order of the list. */
export function findSkills(run: ClaudeRun, plugins: readonly Plugin[]): Definition[] {
  const folders = (name: string) => [...userFolders(run, name), ...projectFolders(run, name)];
  const ofPlugins = (kind: 'skills' | 'commands', read: typeof readSkills) =>
    plugins.flatMap((plugin) =>
      plugin
        .folders(kind)
        .flatMap((folder) => read(run, folder))
        .map((one) => ({ ...one, name: `${plugin.name}:${one.name}` })),
    );
  const all = [
    ...folders('skills').flatMap((folder) => readSkills(run, folder)),
    // Commands of all folders are sorted together, which decides whose descriptions still fit.
    ...folders('commands')
      .flatMap((folder) => readCommands(run, folder))
      .sort((a, b) => a.name.localeCompare(b.name, 'en')),
    ...ofPlugins('commands', readCommands),
    ...ofPlugins('skills', readSkills),
  ];
  return settleNames(run.view, all, 'first');
}

/** The variable that keeps the list of skills out of the conversation, if one does. A sub-agent gets its list anyway. */
export function unlistedBy({ settings, context }: ClaudeRun): string | null {
  return context.state === 'subagent' ? null : settings.lazyDisabledBy;
}

/** A skill with `paths` waits for a file that they match. */
export function offerSkills(run: ClaudeRun, skills: readonly Definition[]): ContextEntry[] {
  const setting = unlistedBy(run);
  if (setting)
    return skills.map((one) => entryOf(one, one.verdict ?? { status: 'skipped', reason: 'excluded', setting }));
  const waiting = { verdict: { status: 'conditional', reason: 'awaits-scope' } } as const;
  const [now, later] = [false, true].map((waits) => skills.filter((one) => isScoped(one) === waits));
  return [
    ...list(run, now ?? []),
    ...(later ?? []).map((one) => ({ ...entryOf(one, waiting.verdict), detail: patternsOf(one.fields)?.join(',') })),
  ];
}

/** The skills that a touch adds: those of the directories on the way to the target, and those whose `paths` match it. */
export function offerForTouch(run: ClaudeRun, known: readonly Definition[], target: string): ContextEntry[] {
  const { view, cwd, checkout } = run;
  const matches = (one: Definition) => {
    const patterns = patternsOf(one.fields) ?? [];
    return isInside(cwd, target) && isTameScope(patterns) && matchesScope(patterns, relative(cwd, target));
  };
  // The client does not wait for its search of the directories, and finds out sooner that a file is missing.
  const isInTime = run.behaviour.listsNestedSkills && (run.context.trigger === 'write' || view.exists(target));
  const nested = routeTo(run, target)
    .dirs.filter((dir) => !checkout || !isIgnored(view, checkout.root, child(dir, 'any-file')))
    .flatMap((dir) => readSkills(run, child(dir, '.claude/skills')))
    .filter((one) => !isScoped(one) || matches(one))
    .map((one) => {
      const folder = relative(cwd, dirname(dirname(one.path)));
      const dir = dirname(dirname(folder));
      const isTaken = known.some(({ name }) => name === one.name) || isOwnSkill(run, one.name);
      const note = isTaken
        ? `scoped to ${dir}/ — use this instead of the unscoped "${one.name}" skill when the files being changed are under ${dir}/`
        : `from ${folder} — applies when working on files under ${dir}/`;
      const name = isTaken ? `${dir}:${one.name}` : one.name;
      return {
        ...(isInTime ? {} : LATE),
        ...one,
        name,
        description: `${one.description} (${note})`,
      };
    });
  const added = [...nested, ...known.filter((one) => isScoped(one) && matches(one))];
  // A mention is part of the prompt, so its skills come with the first request.
  const phase = run.context.trigger === 'mention' ? 'launch' : 'lazy';
  return list(run, added, Number.POSITIVE_INFINITY, known).map((entry) => ({ ...entry, phase }));
}

function isScoped({ kind, fields, verdict }: Definition): boolean {
  return kind === 'skill' && !verdict && patternsOf(fields) !== null;
}

function list(
  run: ClaudeRun,
  skills: readonly Definition[],
  budget = budgetOf(run),
  known: readonly Definition[] = [],
): ContextEntry[] {
  const { layers } = run.settings;
  const limit = Number(lastValue(layers, MAX_DESCRIPTION.setting).value ?? MAX_DESCRIPTION.usual);
  const taken = new Set([...known, ...skills].map(({ name }) => name));
  const lines = skills.map((found) => {
    const { value, origin } = lastValue(layers, OVERRIDES, found.name);
    const { description, uncut } = cutDescription(found.description, limit, '…');
    const isOff = stringsOf(value).some((word) => word === 'off' || word === 'user-invocable-only');
    const one: Definition = {
      ...found,
      description,
      uncut: uncut && { ...uncut, setting: MAX_DESCRIPTION.setting },
      ...(isOff && excludedBy(OVERRIDES, origin)),
    };
    return { one, frame: framingOf(run, one, taken), isNameOnly: value === 'name-only' };
  });
  const shown = lines.filter(({ one }) => !one.verdict);
  const entries = shown.map(({ one: { name, description }, frame, isNameOnly }) => ({
    name,
    short: frame(name, null),
    full: frame(name, isNameOnly ? null : description),
  }));
  const fits = fitEntries(run, entries, budget, limit);
  const losers = new Set(shown.filter((_, at) => !fits[at]));
  return lines.map((line) => {
    const { one, frame, isNameOnly } = line;
    if (isNameOnly) return offer(one, frame, [null, { reason: 'description-omitted', setting: OVERRIDES }]);
    return offer(
      one,
      frame,
      losers.has(line) ? [null, { reason: 'over-budget', limit: budget, setting: FRACTION }] : undefined,
    );
  });
}

/** The name in the frontmatter is shown as a second one, unless it is `taken`. */
function framingOf(run: ClaudeRun, { kind, name, path, fields }: Definition, taken: Set<string>): Framing {
  if (!run.behaviour.flattensSkills) return AS_LINE;
  const plugin = contextFolderOf(path) ? '' : name.replace(/[^:]*$/, '');
  const own = plugin + (scalarText(fields?.name) ?? '');
  const isShown =
    (kind === 'skill' || plugin !== '') &&
    !taken.has(own) &&
    (own === 'review' || !isOwnSkill(run, own)) &&
    own !== name.replace(/.*:/, '') &&
    /^[\w.:-]*[\w.-]$/.test(own);
  const label = isShown ? `${name} (${own})` : name;
  if (isShown) taken.add(own);
  const flatten = (text: string) =>
    text
      .replace(/[\p{Cc}\u2028\u2029]+/gu, ' ')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;');
  return (_, description) => AS_LINE(label, description && flatten(description));
}
