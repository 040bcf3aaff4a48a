// The library: one function for each command, returning the document that `--format json` prints.
export { type AffectedOptions, type AffectedResult, affected } from './api/affected.js';
export type { CanaryOptions, CanaryPlantResult, CanaryRemoveResult, CanaryScoreResult } from './api/canary.js';
export { canaryPlant, canaryRemove, canaryScore, type PlantedFile } from './api/canary.js';
export { type CheckOptions, type CheckResult, check } from './api/check.js';
export type { CachedClient, ClientInstall, ClientList, ClientsOptions, ClientVerification } from './api/clients.js';
export { installClients, listClients, verifyClients } from './api/clients.js';
export {
  type ContractCompileOptions,
  type ContractCompileResult,
  type ContractMergeOptions,
  type ContractMergeResult,
  type ContractRunOptions,
  type ContractRunResult,
  contractCompile,
  contractMerge,
  contractRun,
} from './api/contract.js';
export { type DebriefOptions, type DebriefResult, debrief } from './api/debrief.js';
export { diff } from './api/diff.js';
export { type ExplainOptions, type ExplainResult, explain } from './api/explain.js';
export { type GateOptions, type GateResult, gate } from './api/gate.js';
export { type InitOptions, type InitResult, init } from './api/init.js';
export { type ProbeOptions, type ProbeResult, probe } from './api/probe.js';
export { type ApproveOptions, type ApproveResult, releaseApprove } from './api/release/approve.js';
export { type ReleaseDiffOptions, type ReleaseDiffResult, releaseDiff } from './api/release/diff.js';
export { type OverviewResult, releaseOverview } from './api/release/overview.js';
export { type PromoteOptions, type PromoteResult, releasePromote } from './api/release/promote.js';
export { type QualifyOptions, type QualifyResult, releaseQualify } from './api/release/qualify.js';
export { type RevertOptions, type RevertResult, releaseRevert } from './api/release/revert.js';
export { type RollbackOptions, type RollbackResult, releaseRollback } from './api/release/rollback.js';
export { releaseStatus, type StatusResult } from './api/release/status.js';
export { releaseVerify, type VerifyOptions, type VerifyResult } from './api/release/verify.js';
export { explainRules, type RulePage, type RulesResult } from './api/rules.js';
export { type SurveyOptions, survey } from './api/survey.js';
export { type WhyOptions, type WhyResult, why } from './api/why.js';
export type { Difference, DifferenceKind } from './briefing/compare.js';
export type { Cut } from './briefing/cut.js';
export type { Reason } from './briefing/reasons.js';
export type {
  Basis,
  Briefing,
  Budget,
  Evidence,
  Hashes,
  ImportEdge,
  Particulars,
  Phase,
  PortableSource,
  Setting,
  SettingsProblem,
  Source,
  Status,
  Trigger,
} from './briefing/types.js';
export type { Baseline, BaselineEntry } from './check/baseline.js';
export type { Blame, Finding, Fix, Repair, Severity } from './check/finding.js';
export type { RuleData } from './check/finding-data.js';
export type { ExplainedBriefing, ExplainedImport, ExplainedSource } from './diagnosis/annotate.js';
export type { Edit } from './diagnosis/remedy/edits.js';
export type {
  Change,
  DiffOptions,
  DiffResult,
  DiffSide,
  Effect,
  LaunchDifference,
  LaunchState,
  SourceState,
} from './diff/types.js';
export { BriefedError } from './errors.js';
export { type HookOptions, type HookResult, hook } from './hook/decide.js';
export { type DoctorCheck, type DoctorResult, doctor } from './lab/doctor.js';
export type { RunFault, RunFaultKind } from './lab/faults.js';
export type { Assumption } from './predict/assumptions.js';
export { type BisectChange, type BisectOptions, type BisectResult, type BisectStep, bisect } from './probe/bisect.js';
export type { SurveyResult } from './probe/survey/types.js';
export type { Probe } from './probe/verdict.js';
export type { SituationOptions } from './project/situation.js';
export type { AffectedKind, AffectedReason } from './release/affected/reason.js';
export type { Gap } from './tree/gaps.js';
export type { LineAnswer, LineMatch, LineVerdict } from './why/types.js';
