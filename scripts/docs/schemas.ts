// The JSON Schema of every document that briefed prints or stores, from the interface that defines it.
import { createGenerator } from 'ts-json-schema-generator';
import { schemaFileOf } from '../../src/storage/format.js';

const PRINTED = `AffectedResult BisectResult CanaryPlantResult CanaryRemoveResult CanaryScoreResult CheckResult
  ClientInstall ClientList ClientVerification ContractCompileResult ContractMergeResult ContractRunResult DebriefResult DiffResult
  DoctorResult ExplainResult GateResult HookResult InitResult ProbeResult RulesResult WhyResult ApproveResult ReleaseDiffResult
  OverviewResult PromoteResult QualifyResult RevertResult RollbackResult StatusResult VerifyResult`;
const STORED = `Allowlist Approval Baseline BehaviorBaseline Candidate EvidenceIndex InstallRecord Journal KeptRun
  LockFile Planting ReleaseEvent RunRecord Snapshot SnapshotChanges SurveyResult TrialResult`;

export function pages(): Record<string, string> {
  // Later releases add fields, so a schema must not forbid those that it does not know.
  const generator = createGenerator({
    path: 'src/index.ts',
    tsconfig: 'tsconfig.json',
    skipTypeCheck: true,
    additionalProperties: true,
    jsDoc: 'basic',
  });
  return Object.fromEntries(
    `${PRINTED} ${STORED}`.split(/\s+/).map((type) => {
      const schema = generator.createSchema(type);
      const { Reason: reason, [type]: own } = schema.definitions;
      // They add reasons too.
      if (reason) schema.definitions.Reason = { type: 'string', examples: reason.enum };
      const id = (own.properties.schema ?? own.properties.$schema).const;
      return [`schemas/${schemaFileOf(id)}`, `${JSON.stringify({ title: id, ...schema }, null, 2)}\n`];
    }),
  );
}
