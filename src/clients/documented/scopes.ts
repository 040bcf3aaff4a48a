import type { Ledger, Verdict } from '../../briefing/ledger.js';
import type { Trigger } from '../../briefing/types.js';
import { perKey, perObject } from '../../memo.js';
import { decodeUtf8 } from '../../text/decode.js';
import { splitFrontmatter } from '../../text/frontmatter.js';
import { GLOB_LIMITS, isTameGlob } from '../../text/globs.js';
import { picomatch } from '../../text/vendor.js';
import type { FileView } from '../../tree/view.js';
import type { Touch } from '../model/loader.js';
import { sendAfter, undocumented } from './parts.js';

const HEAD_BYTES = 64 * 1024;

/** A rule that waits for a matching file. */
export interface ScopedRule {
  path: string;
  globs: readonly string[];
}

/** The frontmatter of a rule, or null. */
export function frontmatterOf(view: FileView, path: string): string | null {
  const head = view.size(path) > HEAD_BYTES ? view.readPart(path, HEAD_BYTES) : view.read(path);
  return head && frontmatterIn(head);
}

const frontmatterIn = perObject((head: Uint8Array) => splitFrontmatter(decodeUtf8(head))?.source ?? null);
const fieldPattern = perKey((key: string) => new RegExp(`^${key}:(.*(?:\\r?\\n[ \\t-].*)*)`, 'm'));

/** A key's value as it is written, with any lines that continue it. Vendors show globs that are not valid YAML. */
export function writtenValue(frontmatter: string | null, key: string): string {
  return (
    fieldPattern(key)
      .exec(frontmatter ?? '')?.[1]
      ?.trim() ?? ''
  );
}

export function unquoted(value: string): string {
  return /^(["'])(.*)\1$/s.exec(value)?.[2] ?? value;
}

export function awaitingScope({ globs }: ScopedRule, triggers: readonly Trigger[]): Verdict {
  const scope = globs.join(',');
  return globs.every(isTameGlob)
    ? { status: 'conditional', reason: 'awaits-scope', scope, triggers: [...triggers] }
    : { status: 'unknown', reason: 'beyond-limit', limit: GLOB_LIMITS.wildcards, scope };
}

/** The part of a session that deals with the scoped rules found at launch. */
export function scopedRules(rules: readonly ScopedRule[], triggers: readonly Trigger[]) {
  return {
    touch(touch: Touch, ledger: Ledger, readingsFor: (rule: ScopedRule) => string[][]): void {
      for (const rule of touch.isTrial ? [] : rules) sendIfMatching(rule, readingsFor(rule), touch, triggers, ledger);
    },
    whyNot(path: string): Verdict | null {
      const rule = rules.find((one) => one.path === path);
      return rule ? awaitingScope(rule, triggers) : null;
    },
  };
}

/**
 * Sends a rule whose globs take the target. `readings` holds each way in which the documentation lets the target be
 * spelled, as a list of names of which one must match. Where the readings disagree, the answer is unknown.
 */
export function sendIfMatching(
  rule: ScopedRule,
  readings: readonly (readonly string[])[],
  touch: Touch,
  triggers: readonly Trigger[],
  ledger: Ledger,
): boolean {
  const scope = rule.globs.join(',');
  if (!rule.globs.every(isTameGlob)) {
    ledger.record(rule.path, awaitingScope(rule, triggers));
    return false;
  }
  const matches = matcherOf(rule.globs);
  const answers = new Set(readings.map((names) => names.some((name) => matches(name))));
  if (!answers.has(false)) return sendAfter(touch, triggers, rule.path, 'target-in-scope', ledger, { scope });
  if (answers.has(true)) ledger.record(rule.path, undocumented({ scope }));
  return false;
}

const matcherOf = perObject((globs: readonly string[]) => picomatch()(globs.filter(Boolean), { dot: true }));
