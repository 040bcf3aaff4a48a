import { isSent } from '../../briefing/types.js';
import { governedDirectory, isRuleFile } from '../../clients/names.js';
import { spanOf } from '../../diagnosis/source-text.js';
import { groupBy } from '../../memo.js';
import type { Launch } from '../../project/launches.js';
import { literalFolder, type ScopePattern, scopePatterns } from '../../project/rule-scopes.js';
import { GLOB_LIMITS, isTameGlob } from '../../text/globs.js';
import { picomatch } from '../../text/vendor.js';
import { count, listOf } from '../../text/words.js';
import { isIgnored } from '../../tree/gitignore.js';
import { resolve } from '../../tree/paths.js';
import { atKey } from '../manifest-faults.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { findSources, forClient, isAtHome, locate, type Sighting } from '../sightings.js';

export const GLOB_LIMIT_WORDS = `briefed's limits of ${count(GLOB_LIMITS.length, 'character')}, ${count(GLOB_LIMITS.expansions, 'brace expansion')} and ${count(GLOB_LIMITS.wildcards, 'wildcard')}`;

export const deadGlobRule: Rule<'dead-glob'> = {
  id: 'dead-glob',
  severity: 'error',
  summary: 'A glob that matches nothing, or fails its declared fixtures',

  *check(context) {
    const trials = groupBy(context.launches, ({ client, tries }) => `${client.loader.id}@${client.version} ${tries}`);
    const isScoped = ({ reason, scope, status }: Sighting['source']) =>
      reason === 'rule-disabled' ||
      reason === 'beyond-limit' ||
      (scope !== null && status !== 'skipped' && status !== 'loaded');
    for (const sighting of findSources(context, isScoped)) {
      const { launch, path, source } = sighting;
      if (source.reason === 'beyond-limit' && source.setting && source.cause)
        yield describeWildSetting(context, sighting);
      if (launch.tries || !isRuleFile(path) || !isAtHome(context, sighting)) continue;
      const tried = trials.get(`${launch.client.loader.id}@${launch.client.version} ${path}`) ?? [];
      for (const fault of judgeRule(context, sighting, tried)) yield { ...forClient(launch), ...fault };
    }
    yield* judgeFixtures(context);
  },
};

function* judgeRule(
  context: RuleContext,
  { path, source }: Sighting,
  tried: readonly Launch[],
): Generator<Fault<'dead-glob'>> {
  const { workspace } = context;
  const { view, root } = workspace;
  const patterns = scopePatterns(workspace, path);
  const at = ({ line, text }: ScopePattern) => ({ ...spanOf(workspace, path, line, text), path, line });
  const folderOf = ({ text }: ScopePattern) => resolve(governedDirectory(path, root), literalFolder(text));
  for (const pattern of patterns.filter(({ samples }) => samples === null)) {
    yield {
      ...at(pattern),
      subject: pattern.text,
      data: { globs: [pattern.text] },
      message: `This glob is past ${GLOB_LIMIT_WORDS}, so it is not run.`,
      remedy: 'Write it more simply.',
    };
  }
  // What git ignores, such as generated code, may be there on the agent's machine.
  const dead = patterns.filter(
    (one) => one.samples?.length === 0 && !isIgnored(view, root, `${folderOf(one)}/any-file`),
  );
  const [first] = patterns;
  if (!first) return;
  const globs = patterns.map(({ text }) => text);
  const all = listOf(globs, 4, 'or');
  const whole = { ...at(first), severity: 'warning' as const, subject: `all ${globs.join()}`, data: { globs } };
  if (dead.length === patterns.length) {
    yield {
      ...whole,
      message: `No file matches ${all}, so no file brings in this rule.`,
      remedy: 'Correct the glob, or delete the rule.',
    };
    return;
  }
  for (const pattern of dead) {
    const isMisdirected = !view.isDir(folderOf(pattern)) || !/[*?{]/.test(pattern.text);
    yield {
      ...at(pattern),
      severity: isMisdirected && pattern.text.includes('/') ? 'warning' : 'note',
      subject: pattern.text,
      data: { globs: [pattern.text] },
      message: `No file matches ${pattern.text}${view.isDir(folderOf(pattern)) ? '' : `: there is no ${literalFolder(pattern.text)}`}.`,
      remedy: 'Correct the glob, or remove it.',
    };
  }
  const loads = tried.some(({ briefing }) =>
    briefing.sources.some((one) => one.path === source.path && (isSent(one) || one.status === 'unknown')),
  );
  const isUnmatchable = source.reason === 'rule-disabled' && patterns.every(({ text }) => /^\.\.?\//.test(text));
  const example = tried[0]?.briefing.target;
  if (isUnmatchable || (example && !loads)) {
    yield {
      ...whole,
      message: (who) =>
        `In the glob dialect of ${who}, ${all} matches no file${example ? `, not even ${example}` : ''}, so the rule never loads.`,
      remedy: 'Write the glob from the project root, without "./" or "/" in front, as in src/**/*.ts.',
    };
  }
}

function describeWildSetting(context: RuleContext, { launch, source }: Sighting): Fault<'dead-glob'> {
  return {
    ...forClient(launch),
    path: locate(context, source.cause ?? ''),
    line: 1,
    subject: source.setting ?? '',
    data: { setting: source.setting ?? '' },
    message: `A value of ${source.setting} is past ${GLOB_LIMIT_WORDS}, so what loads is unknown.`,
    remedy: 'Write it more simply.',
  };
}

function* judgeFixtures(context: RuleContext): Generator<Fault<'dead-glob'>> {
  for (const [index, { pattern, matches, misses }] of (context.manifest?.declared_references.globs ?? []).entries()) {
    const keys = ['declared_references', 'globs', index];
    if (!isTameGlob(pattern)) {
      yield {
        ...atKey(context, ...keys),
        subject: pattern,
        data: { globs: [pattern] },
        message: `This glob is past ${GLOB_LIMIT_WORDS}, so it is not run.`,
        remedy: 'Write it more simply.',
      };
      continue;
    }
    for (const [key, fixtures] of [
      ['matches', matches],
      ['misses', misses],
    ] as const) {
      for (const [place, fixture] of fixtures.entries()) {
        if (picomatch().isMatch(fixture, pattern, { dot: true }) === (key === 'matches')) continue;
        yield {
          ...atKey(context, ...keys, key, place),
          subject: `${pattern} ${fixture}`,
          data: { globs: [pattern] },
          message:
            key === 'matches'
              ? `${pattern} must match ${fixture}, and does not.`
              : `${pattern} must not match ${fixture}, and does.`,
          remedy: 'Correct the glob or the fixture.',
        };
      }
    }
  }
}
