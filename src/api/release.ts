export { type ApproveOptions, type ApproveResult, releaseApprove } from './release/approve.js';
export { type ReleaseDiffOptions, type ReleaseDiffResult, releaseDiff } from './release/diff.js';
export * from './release/overview.js';
export { type PromoteOptions, type PromoteResult, releasePromote } from './release/promote.js';
export { type QualifyOptions, type QualifyResult, releaseQualify } from './release/qualify.js';
export * from './release/revert.js';
export { type RollbackOptions, type RollbackResult, releaseRollback } from './release/rollback.js';
export { releaseStatus, type StatusResult } from './release/status.js';
export { releaseVerify, type VerifyOptions, type VerifyResult } from './release/verify.js';
