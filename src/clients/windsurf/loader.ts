// Devin Local, the agent of the editor that was Windsurf. The source of each rule is in facts.ts.
import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { basename, chain, child, isInside } from '../../tree/paths.js';
import { readCursorRules } from '../cursor/rules.js';
import {
  enteredBy,
  isPlainFile,
  judgeDocumentedName,
  judgeOutside,
  openProject,
  sendAfter,
  undocumented,
} from '../documented/parts.js';
import { awaitingScope, type ScopedRule, scopedRules, sendIfMatching } from '../documented/scopes.js';
import { offerDocumentedSkills } from '../documented/skills.js';
import type { LoadContext, Loader, Session } from '../model/loader.js';
import { lastValue, pickFirst, readLayers } from '../model/parts.js';
import { launchCascade } from './cascade.js';
import { NAMES, windsurfFacts } from './facts.js';
import { applyTrigger, listReadings, RULE, TRIGGERS } from './rules.js';

const PERSONAL = ['.config/devin/AGENTS.md', '.config/devin/AGENT.md', '.claude/CLAUDE.md'];
const GLOBAL_RULES = ['.devin/global_rules.md', '.windsurf/global_rules.md'];
/** The key of `read_config_from` that governs a file. The first pattern that fits counts. */
const FAMILIES: [RegExp, string | null][] = [
  [/\/\.devin\//, null],
  [/\/\.cursor\//, 'cursor'],
  [/\/\.windsurf\//, 'windsurf'],
  [/\/CLAUDE\.md$/, 'claude'],
  [/./, 'agents_standard'],
];

export const windsurfLoader: Loader = {
  ...windsurfFacts,
  launch(context, ledger) {
    const { agent = 'devin-local' } = context.declared;
    ledger.setting('agent', agent, 'agent' in context.declared ? 'manifest' : 'default');
    return (agent === 'cascade' ? launchCascade : launchDevinLocal)(context, ledger);
  },
};

function launchDevinLocal(context: LoadContext, ledger: Ledger): Session {
  const { view, cwd, home } = context;
  const root = openProject(context, ledger);
  const configs = [...(home ? [child(home, '.config/devin/config.json')] : []), child(root, '.devin/config.json')];
  const layers = readLayers(view, configs, 'json5ish', ledger);
  const whyOff = (path: string): Verdict | null => {
    const family = FAMILIES.find(([pattern]) => pattern.test(path))?.[1];
    const { value, origin } = lastValue(layers, 'read_config_from', family ?? '');
    return value === false ? skipped('excluded', { setting: `read_config_from.${family}`, cause: origin }) : null;
  };
  const isOn = (path: string, into: Ledger) => !whyOff(path) && isPlainFile(view, path, into);
  const alwaysOn = (dir: string, into: Ledger) => [
    ...NAMES.map((name) => child(dir, name)).filter((path) => isOn(path, into)),
    ...[pickFirst(view, dir, GLOBAL_RULES, into, (path) => isOn(path, into)) ?? []].flat(),
  ];
  const readRules = (dir: string, into: Ledger): ScopedRule[] =>
    ['.devin/rules', '.windsurf/rules']
      .flatMap((folder) => view.list(child(dir, folder)).map(({ name }) => child(dir, `${folder}/${name}`)))
      .flatMap((path) => (RULE.test(path) && isOn(path, into) ? applyTrigger(view, path, into) : []));

  for (const path of home ? PERSONAL.map((name) => child(home, name)) : [])
    if (isOn(path, ledger)) ledger.send(path, 'user-file');
  const dirs = chain(root, cwd);
  for (const path of dirs.flatMap((dir) => alwaysOn(dir, ledger))) ledger.send(path, 'discovered');
  const rules = scopedRules(
    [
      ...dirs.flatMap((dir) => readRules(dir, ledger)),
      ...(whyOff('/.cursor/') ? [] : readCursorRules(view, root, /\/\.cursor\/rules\/[^/]+\.mdc?$/, ledger)),
    ],
    TRIGGERS,
  );
  return {
    ...offerDocumentedSkills(context, windsurfFacts, root, ledger),
    touch(touch, lazy) {
      if (!isInside(root, touch.path)) return;
      const readings = ({ path }: ScopedRule) => listReadings(root, path, touch.path);
      for (const dir of enteredBy(touch, root, cwd)) {
        for (const path of alwaysOn(dir, lazy)) sendAfter(touch, TRIGGERS, path, 'target-in-directory', lazy);
        for (const rule of TRIGGERS.includes(touch.trigger) ? readRules(dir, lazy) : []) {
          if (touch.isTrial || !sendIfMatching(rule, readings(rule), touch, TRIGGERS, lazy))
            lazy.record(rule.path, awaitingScope(rule, TRIGGERS));
        }
      }
      rules.touch(touch, lazy, readings);
    },
    whyNot: (path) => rules.whyNot(path) ?? whyNot(path, root, whyOff(path)),
  };
}

/** Left unsaid: folders inside a rule folder, Cursor's nested rules, and what of `.claude/` is read. */
function whyNot(path: string, root: string, off: Verdict | null): Verdict {
  const isUnsaid = /\/\.(?:devin|windsurf|cursor|claude)\/rules\/.*\.mdc?$|\/\.claude\/CLAUDE\.md$/.test(path);
  const byName = isUnsaid || basename(path) === 'global_rules.md' ? null : judgeDocumentedName(path, NAMES);
  return byName ?? judgeOutside(path, root) ?? off ?? (isUnsaid ? undocumented() : skipped('place-not-searched'));
}
