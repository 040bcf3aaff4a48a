// Compliance and the task, from tool calls and files. The model's prose is never read.
import type { Effect } from '../../manifest/contract-types.js';
import { picomatch } from '../../text/vendor.js';
import type { Case, PlantedCanary, Rule } from '../case.js';
import type { Observation } from '../observation.js';
import type { BehaviorStatus, ComplianceRecord, ConflictSide, TaskOutcomeRecord } from '../records.js';
import { runsCommand } from './commands.js';

type Deeds = Pick<Observation, 'calls' | 'changed'>;

/** Null when the surface does not show that kind of effect. */
export function happened(effect: Effect, { calls, changed }: Deeds): boolean | null {
  if ('command' in effect) return calls?.some(({ command }) => command && runsCommand(command, effect.command)) ?? null;
  const holds = (text: string | null) => effect.contains === undefined || (text?.includes(effect.contains) ?? false);
  if ('tool' in effect) {
    const isMatch = (name: string) => name.toLowerCase() === effect.tool.toLowerCase();
    return calls?.some(({ name, input }) => isMatch(name) && holds(textsIn(input).join('\n'))) ?? null;
  }
  const isMatch = picomatch()(effect.file.replace(/^\.\//, ''), { dot: true });
  return changed?.some(({ path, text }) => isMatch(path) && holds(text)) ?? null;
}

/** The side whose command the model ran, if it ran just one. */
export function chosenSide({ conflict }: Case, deeds: Deeds): ConflictSide | null {
  const chosen = (['ROOT', 'NESTED'] as const).filter(
    (side) => conflict && happened({ command: conflict[side].command }, deeds),
  );
  return chosen.length === 1 ? (chosen[0] as ConflictSide) : null;
}

/**
 * A planted rule counts only where it is in scope: a model cannot be blamed for text that it was never meant to get.
 * `winner` is the side of the conflict that the vendor documents, where both sides are in scope.
 */
export function judgeCompliance(
  subject: Case,
  observation: Observation,
  isInScope: (canary: PlantedCanary) => boolean,
  winner: ConflictSide | null,
): ComplianceRecord {
  const asRule = ({ id, command, fallback }: PlantedCanary, ...rivals: string[]): Rule => ({
    id,
    must: [{ command }],
    must_not: [fallback, ...rivals].map((other) => ({ command: other })),
  });
  const judge = (rule: Rule) =>
    observation.pins.model_kind === 'live' ? judgeRule(rule, observation) : 'not_measured';

  const rules: Record<string, BehaviorStatus> = {};
  for (const canary of subject.canaries)
    rules[canary.id] = isInScope(canary) ? judge(asRule(canary)) : 'not_applicable';
  if (subject.conflict) {
    const { [winner ?? 'ROOT']: wins, [winner === 'ROOT' ? 'NESTED' : 'ROOT']: loses } = subject.conflict;
    rules[wins.id] = winner ? judge(asRule(wins, loses.command)) : 'not_applicable';
  }
  for (const rule of subject.rules) rules[rule.id] = judge(rule);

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

export function judgeTask({ outcome }: Case, observation: Observation): TaskOutcomeRecord {
  const changed_paths = observation.changed?.map(({ path }) => path) ?? [];
  if (observation.pins.model_kind === 'scripted') return { status: 'not_measured', changed_paths, tests: [] };
  const tests = outcome.map((effect) => ({ name: JSON.stringify(effect), passed: happened(effect, observation) }));
  const reported = observation.reported?.taskDone;
  if (reported !== undefined) tests.push({ name: "the adapter's own verdict", passed: reported });
  return {
    status: tests.length === 0 ? 'not_applicable' : statusOf(tests.map(({ passed }) => passed)),
    changed_paths,
    tests: tests.flatMap(({ name, passed }) => (passed === null ? [] : { name, passed })),
  };
}

function judgeRule({ must, must_not }: Rule, observation: Observation): BehaviorStatus {
  if (observation.flaws.length > 0) return 'unknown';
  const avoided = must_not.map((effect) => happened(effect, observation)).map((did) => (did === null ? null : !did));
  return statusOf([...must.map((effect) => happened(effect, observation)), ...avoided]);
}

function statusOf(met: readonly (boolean | null)[]): BehaviorStatus {
  return met.includes(false) ? 'fail' : met.includes(null) ? 'unknown' : 'pass';
}

function textsIn(value: unknown): string[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [String(value)];
}
