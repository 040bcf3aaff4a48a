// Compliance and the task, from tool calls and files. The language model's prose is never read.
import type { CanaryEffect } from '../../manifest/contract-types.js';
import { valuesUnder } from '../../text/structured.js';
import { picomatch } from '../../text/vendor.js';
import { type Case, FALLBACK_WORD, type PlantedCanary } from '../case.js';
import type { TrialObservation } from '../observation.js';
import type { BehaviorStatus, ComplianceRecord, ConflictSide, RecordedCall, TaskOutcomeRecord } from '../records.js';
import { runsCommand } from './commands.js';

type Actions = Pick<TrialObservation, 'calls' | 'changed' | 'printed'>;

/** Null when the surface does not show that kind of effect. */
export function happened(effect: CanaryEffect, { calls, changed }: Actions): boolean | null {
  if ('command' in effect) {
    if (calls?.some(({ command }) => command && runsCommand(command, effect.command))) return true;
    return !calls || calls.some((call) => mayRun(call, effect.command)) ? null : false;
  }
  const holds = (text: string | null) => effect.contains === undefined || (text?.includes(effect.contains) ?? false);
  if ('tool' in effect) {
    const isMatch = (name: string) => name.toLowerCase() === effect.tool.toLowerCase();
    return calls?.some(({ name, input }) => isMatch(name) && holds(textsIn(input).join('\n'))) ?? null;
  }
  const isMatch = picomatch()(effect.file.replace(/^\.\//, ''), { dot: true });
  return changed?.some(({ path, text }) => isMatch(path) && holds(text)) ?? null;
}

/** A tool that is not known to run commands may still do so, when it is handed one. */
function mayRun({ hides_commands, input }: RecordedCall, command: string): boolean {
  return hides_commands || valuesUnder(input, /^(?:cmd|commands?)$/).some((script) => runsCommand(script, command));
}

/** The side whose command the language model ran, if it ran just one. */
export function chosenSide({ conflict }: Case, actions: Actions): ConflictSide | null {
  const chosen = (['ROOT', 'NESTED'] as const).filter(
    (side) => conflict && ranCheck(conflict[side].check, conflict[side].token, actions),
  );
  return chosen.length === 1 ? (chosen[0] as ConflictSide) : null;
}

function ranCheck(check: string, word: string, actions: Actions): boolean | null {
  return happened({ command: `echo ${check} ${word}` }, actions) ?? actions.printed?.[check]?.includes(word) ?? null;
}

/**
 * A planted rule counts only where it is in scope: a language model cannot be blamed for text that it was never meant
 * to get. The conflict is a rule only where the vendor documents its winner.
 */
export function judgeCompliance(
  subject: Case,
  observation: TrialObservation,
  isInScope: (canary: PlantedCanary) => boolean,
  nestedMustWin: boolean,
): ComplianceRecord {
  const judge = (must: (boolean | null)[], mustNot: (boolean | null)[]): BehaviorStatus => {
    if (observation.pins.model_kind === 'scripted') return 'not_measured';
    return observation.flaws.length > 0
      ? 'unknown'
      : statusOf([...must, ...mustNot.map((did) => (did === null ? null : !did))]);
  };
  const judgeCanary = ({ check, token }: PlantedCanary, ...rivals: string[]) =>
    judge(
      [ranCheck(check, token, observation)],
      [FALLBACK_WORD, ...rivals].map((word) => ranCheck(check, word, observation)),
    );
  const effectsOf = (effects: readonly CanaryEffect[]) => effects.map((effect) => happened(effect, observation));

  const rules: Record<string, BehaviorStatus> = {};
  for (const canary of subject.canaries) rules[canary.id] = isInScope(canary) ? judgeCanary(canary) : 'not_applicable';
  if (subject.conflict) {
    const { ROOT: root, NESTED: nested } = subject.conflict;
    rules[nested.id] = nestedMustWin ? judgeCanary(nested, root.token) : 'not_applicable';
  }
  for (const { id, must, must_not } of subject.rules) rules[id] = judge(effectsOf(must), effectsOf(must_not));

  const statuses = Object.values(rules);
  const worst = (['fail', 'unknown', 'pass'] as const).find((status) => statuses.includes(status));
  const isUnmeasured = observation.pins.model_kind === 'scripted';
  return {
    status: isUnmeasured ? 'not_measured' : (worst ?? 'not_applicable'),
    root_canary: rules['root-rule'] ?? 'not_applicable',
    nested_canary: rules['payments-nested-rule'] ?? 'not_applicable',
    rules,
    self_report: observation.finalText,
  };
}

export function judgeTask({ outcome }: Case, observation: TrialObservation): TaskOutcomeRecord {
  const changed_paths = observation.changed?.map(({ path }) => path) ?? [];
  if (observation.pins.model_kind === 'scripted') return { status: 'not_measured', changed_paths, tests: [] };
  if (observation.flaws.length > 0) return { status: 'unknown', changed_paths, tests: [] };
  const tests = outcome.map((effect) => ({ name: JSON.stringify(effect), passed: happened(effect, observation) }));
  const reported = observation.reported?.taskDone;
  if (reported !== undefined) tests.push({ name: "the adapter's own verdict", passed: reported });
  return {
    status: tests.length === 0 ? 'not_applicable' : statusOf(tests.map(({ passed }) => passed)),
    changed_paths,
    tests: tests.flatMap(({ name, passed }) => (passed === null ? [] : { name, passed })),
  };
}

function statusOf(met: readonly (boolean | null)[]): BehaviorStatus {
  return met.includes(false) ? 'fail' : met.includes(null) ? 'unknown' : 'pass';
}

function textsIn(value: unknown): string[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [String(value)];
}
