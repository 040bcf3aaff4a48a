// How the client fits its list of skills into a share of the language model's context window.
import { widthOf } from '../../text/width.js';
import { lastValue } from '../model/parts.js';
import { isModelUpTo } from './limits.js';
import type { ClaudeRun } from './run.js';

export const FRACTION = 'skillListingBudgetFraction';
const USUAL_FRACTION = 0.01;

/** The width of the entry of each skill that comes with the client. These always keep their descriptions. */
const BUNDLED_226 = {
  dataviz: 1146,
  'update-config': 707,
  'keybindings-help': 248,
  simplify: 188,
  'fewer-permission-prompts': 191,
  loop: 314,
  'claude-api': 1080,
  run: 368,
};
const BUNDLED_319 = {
  ...BUNDLED_226,
  dataviz: 1447,
  'code-review': 840,
  loop: 344,
  'workflow-authoring': 252,
  'plugin-authoring': 266,
};
const BUNDLED_358 = { ...BUNDLED_319, 'code-review': 1075, 'claude-api': 1184, 'plugin-authoring': 275 };
/** These come last, and lose their descriptions like any other. */
const BUILT_IN = { init: 67, 'security-review': 90 };

/** The client's own commands that the language model is not offered. */
const OTHER_NAMES = new Set(
  'agents batch clear compact config context debug doctor effort goal mcp model new rename reset review usage verify'.split(
    ' ',
  ),
);

export interface SkillLines {
  name: string;
  short: string;
  full: string;
}

function bundledIn({ context }: ClaudeRun): Record<string, number> {
  return context.seenIn('2.1.358') ? BUNDLED_358 : context.seenIn('2.1.319') ? BUNDLED_319 : BUNDLED_226;
}

export function isOwnSkill(run: ClaudeRun, name: string): boolean {
  return OTHER_NAMES.has(name) || Object.hasOwn(bundledIn(run), name) || Object.hasOwn(BUILT_IN, name);
}

export function defaultModel({ context }: ClaudeRun): string {
  return context.seenIn('2.1.358')
    ? 'claude-opus-5-6'
    : context.seenIn('2.1.319')
      ? 'claude-opus-5-5'
      : 'claude-opus-5';
}

/** In columns. A token counts as three characters, or as four with a language model up to 4.6. */
export function budgetOf({ settings, context }: ClaudeRun): number {
  const { model, layers } = settings;
  const fixed = Number(settings.variable('SLASH_COMMAND_TOOL_CHAR_BUDGET'));
  if (fixed > 0) return fixed;
  const isOld = isModelUpTo(6, model) || (model === 'haiku' && !context.seenIn('2.1.319'));
  const isKnown = /^(?:claude-|opus|sonnet|haiku)/.test(model ?? '');
  const isWide =
    model === undefined || /\[1m\]$/i.test(model) || (!isOld && context.seenIn(isKnown ? '2.1.319' : '2.1.358'));
  const fraction = Number(lastValue(layers, FRACTION).value ?? USUAL_FRACTION);
  return Math.max(1, Math.floor((isWide ? 1_000_000 : 200_000) * (isOld ? 4 : 3) * fraction));
}

/**
 * Whether each entry keeps its description. Every name is sent, and descriptions are added in order where they fit.
 * `limit` is the longest description, and holds for the client's own skills too.
 */
export function fitEntries(run: ClaudeRun, entries: readonly SkillLines[], budget: number, limit: number): boolean[] {
  const names = new Set(entries.map(({ name }) => name));
  const own = (lengths: Record<string, number>) => Object.entries(lengths).filter(([name]) => !names.has(name));
  const widths = [
    ...own(bundledIn(run)).map(([name, length]) => Math.min(length, `- ${name}: `.length + limit)),
    ...own(BUILT_IN).map(([name]) => `- ${name}`.length),
    ...entries.map(({ short }) => widthOf(short)),
  ];
  let left = widths.reduce((room, width) => room - width - 1, budget + 1);
  return entries.map(({ short, full }) => {
    const price = widthOf(full.replaceAll('\n', '')) - widthOf(short);
    if (price > left) return false;
    left -= price;
    return true;
  });
}
