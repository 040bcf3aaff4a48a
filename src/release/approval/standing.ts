// Which approvals of a bundle count, and which it still lacks.
import { canonicalJson } from '../../text/hash.js';
import { shellWord } from '../../text/shell.js';
import { listOf } from '../../text/words.js';
import type { Checkout } from '../candidate/checkout.js';
import type { Approval, Gate } from '../store/formats.js';
import { readApprovals } from '../store/read.js';
import type { ApprovalRules } from './rules.js';
import { verify } from './signature.js';

export interface CountedApproval extends Approval {
  /** True when its signature was verified against a list of allowed signers. */
  signed: boolean;
}

/** What is signed: an in-toto statement about the bundle. */
export function statementOf(approval: Approval, { terms_sha256 }: ApprovalRules): string {
  const { release_id, bundle_sha256, owner, gate, result, at } = approval;
  return canonicalJson({
    _type: 'https://in-toto.io/Statement/v1',
    subject: [{ name: release_id, digest: { sha256: bundle_sha256 } }],
    predicateType: 'urn:briefed:approval:v1',
    predicate: { owner, gate, result, at, terms_sha256 },
  });
}

/** Null for one that does not count: it is no owner's, or lacks a good signature where signers are listed. */
export function countApproval(checkout: Checkout, rules: ApprovalRules, approval: Approval): CountedApproval | null {
  const { owner, gate, signature } = approval;
  if (!isAmong(listApprovers(checkout, rules, gate), owner)) return null;
  if (rules.signers === null) return { ...approval, signed: false };
  return signature && verify(statementOf(approval, rules), signature, owner, rules.signers)
    ? { ...approval, signed: true }
    : null;
}

export function listCounted(checkout: Checkout, rules: ApprovalRules, bundle: string): CountedApproval[] {
  return readApprovals(checkout.repository).flatMap(
    (approval) => (approval.bundle_sha256 === bundle && countApproval(checkout, rules, approval)) || [],
  );
}

/** The owners of a gate, and for `behavior` those of the stages too. Empty where anybody may approve. */
export function listApprovers({ manifest }: Checkout, { owners }: ApprovalRules, gate: Gate): string[] {
  const ofStages =
    gate === 'behavior' && owners[gate].length > 0 ? manifest.stages.flatMap((one) => one.owners ?? []) : [];
  return [...new Set([...owners[gate], ...ofStages])];
}

export function isApproved(approvals: readonly Approval[], gate: Gate, owners: readonly string[]): boolean {
  return approvals.some((approval) => approval.gate === gate && isAmong(owners, approval.owner));
}

/** Completes "the bundle has no ...", and says how to give one. */
export function describeWanted({ signers, release }: ApprovalRules, gate: Gate, owners: readonly string[]): string {
  const from = owners.length > 0 ? ` from ${listOf(owners, 3, 'or')}` : '';
  const signed =
    signers === null ? '' : ` that is signed by a key which ${release ?? 'the manifest'} allows, under today's policy`;
  const command = `briefed release approve --gate ${gate} --owner ${owners[0] ? shellWord(owners[0]) : '<name>'}`;
  return `approval${from}${signed}; record it with "${command}${signers === null ? '' : ' --key <file>'}"`;
}

export function isAmong(owners: readonly string[], name: string): boolean {
  return owners.length === 0 || owners.includes(name);
}
