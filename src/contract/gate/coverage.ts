// Whether what was tested is what the repository declares today. It is the one judge of that, for `gate`,
// `release qualify`, `release promote` and `release status`.
import { isSent } from '../../briefing/types.js';
import { chooseClient, findLoader } from '../../clients/select.js';
import { policyOf, supportOf } from '../../manifest/policy.js';
import { pinsOf } from '../../manifest/read.js';
import type { Manifest } from '../../manifest/types.js';
import { hashJson } from '../../text/hash.js';
import { count, listOf } from '../../text/words.js';
import type { Workspace } from '../../tree/workspace.js';
import { selectDeclarations } from '../declared-cases.js';
import { fingerprintControls } from '../enforcement/control-files.js';
import { controlFilesOf, planClientProbes, planOutsideProbes } from '../enforcement/plan.js';
import type { ClientProbe, OutsideProbe } from '../enforcement/types.js';
import { type RunEvidence, resultsOf } from '../evidence/read.js';
import { changedBetween, fingerprint } from '../fingerprint.js';
import { DEFAULT_FIXTURE } from '../fixture/fixture.js';
import { expectBriefing, fixtureCases } from '../plan.js';
import { ADAPTER_VERSION, type FileFingerprint, OUTSIDE } from '../records.js';
import { teamCanariesOf, teamCase, teamCaseDigest, teamCaseId } from '../repository-cases.js';
import { CLOUD_CLIENT } from '../surfaces/copilot-cloud.js';
import { type ApprovedCase, listCases } from './allowlist.js';
import { type Refusal, refusal, WHOLE_RUN, type Whose, whose } from './refusal.js';

/** What a run tested, or what a release recorded of its run. */
export interface Tested {
  cases: readonly ApprovedCase[];
  /** The built-in canaries that a client or an adapter was given. */
  canariesOf(surface: string): readonly string[];
  /** Absent from a record that keeps only one digest over the controls and the instruction files. */
  controls: readonly FileFingerprint[] | undefined;
  /** The digest of the commands and typed contracts. A release has none, since they are part of its identity. */
  declarations?: string;
  /** How often each case ran. Absent when the trials are at hand, and are counted one by one. */
  trials?: number;
}

export interface Today {
  manifest: Manifest;
  workspace: Workspace;
  /** Require only these of the pinned clients. */
  only?: readonly string[];
  /** True when a candidate's digest already shows that the instructions are the tested ones. */
  isBound?: boolean;
}

const PROBE = 'enforce-';

export function describeTested(evidence: RunEvidence): Tested {
  const results = resultsOf(evidence).filter(({ run }) => run.kind !== 'control');
  return {
    cases: listCases(results),
    canariesOf: (surface) =>
      results
        .filter(({ run }) => run.surface === surface && run.kind === 'fixture')
        .flatMap(({ discovery, compliance, merge_scope }) => [
          ...discovery.canaries.map(({ canary }) => canary),
          ...Object.keys(compliance.rules),
          ...(merge_scope.conflict_order.length > 0 ? ['typed-conflict'] : []),
        ]),
    controls: evidence.run?.controls,
    declarations: evidence.run?.declarations_sha256,
  };
}

/** The clients whose trials a gate needs: those that are pinned, and are not merely predicted. */
export function listRequiredClients({ clients }: Manifest): string[] {
  return Object.entries(clients).flatMap(([id, pin]) => (supportOf(id, pin) === 'qualified' ? id : []));
}

export function findUntested(tested: Tested, today: Today): Refusal[] {
  const { manifest, only } = today;
  const ran = [...new Set(tested.cases.map(({ surface }) => surface))].filter((one) => one !== OUTSIDE.surface);
  const pinned = listRequiredClients(manifest);
  const required = only ?? (pinned.length > 0 ? pinned : ran);
  const outside = tested.cases.filter(({ surface }) => surface === OUTSIDE.surface);
  // Without a client there is no run, so nothing tries the controls outside the clients either.
  const outsideProbes = required.length > 0 ? planOutsideProbes(manifest.enforcement) : [];
  const least = policyOf(manifest).min_trials;
  const tooFew = `each case ran ${count(tested.trials ?? 0, 'time')}, and the manifest now asks for ${least}`;
  return [
    ...required.flatMap((surface) => checkClient(tested, today, surface)),
    ...checkProbes(tested, today, outside, outsideProbes, whose(OUTSIDE)),
    ...checkControlFiles(tested, today),
    ...(tested.declarations === undefined || tested.declarations === hashJson(selectDeclarations(manifest))
      ? []
      : [
          refusal(
            'evidence',
            'canary-not-tested',
            'the commands or the typed contracts have changed since the run',
            WHOLE_RUN,
          ),
        ]),
    ...(required.length > 0 && (tested.trials ?? least) < least
      ? [refusal('evidence', 'too-few-trials', tooFew, WHOLE_RUN)]
      : []),
  ];
}

function checkClient(tested: Tested, today: Today, surface: string): Refusal[] {
  const { manifest } = today;
  const { version, binary_sha256: digest, requested_model: model } = manifest.clients[surface] ?? {};
  const ofClient = tested.cases.filter((one) => one.surface === surface);
  const own = ofClient.filter(({ pins }) => version === undefined || pins.tool_version?.includes(version));
  const versionsOf = (cases: readonly ApprovedCase[]) => [
    ...new Set(cases.flatMap(({ pins }) => pins.tool_version ?? [])),
  ];
  const who = { surface, subject: [surface, version ?? versionsOf(own)[0]].filter(Boolean).join('@') };
  const refuse = (code: string, message: string) => refusal('evidence', code, message, who);
  if (own.length === 0) {
    const others = ofClient.length > 0 ? `, only ${listOf(versionsOf(ofClient).map(String))}` : '';
    return [refuse('client-not-tested', `no trial ran ${who.subject}${others}`)];
  }
  const canaries = own.filter((one) => !one.case.startsWith(PROBE));
  const faults: [boolean, string][] = [
    [
      digest !== undefined && own.some(({ pins }) => !isOnly(pins.tool_digest, digest)),
      "the binary that ran is not the manifest's binary_sha256",
    ],
    [
      typeof model === 'string' && canaries.some(({ pins }) => !isOnly(pins.model, model)),
      `a trial did not ask for the pinned language model, ${model}`,
    ],
  ];
  const probes = planClientProbes(surface, manifest.enforcement).filter(({ builtIn }) => !builtIn);
  return [
    ...faults.flatMap(([isFaulty, message]) => (isFaulty ? refuse('pin-differs', message) : [])),
    ...findUntestedCanaries(tested, today, surface, own).map((message) => refuse('canary-not-tested', message)),
    ...checkProbes(tested, today, own, probes, who),
  ];
}

function findUntestedCanaries(tested: Tested, today: Today, surface: string, own: readonly ApprovedCase[]): string[] {
  const { manifest, workspace, isBound } = today;
  const loader = findLoader(surface);
  const version = own[0]?.pins.tool_version?.[0] ?? ADAPTER_VERSION;
  const choice = loader && { ...chooseClient(loader, pinsOf(manifest)), version };
  const declared = (manifest.canaries ?? []).filter((canary) => typeof canary === 'string');
  const builtIn = choice && declared.length > 0 ? fixtureCases(choice, DEFAULT_FIXTURE, declared) : [];
  const untested = declared.filter((id) => {
    const carriers = builtIn.filter((one) => [...one.canaries, one.conflict?.ROOT].some((canary) => canary?.id === id));
    const hasRun = carriers.some(({ sha256 }) => own.some(({ pins }) => pins.fixture_sha256?.includes(sha256)));
    return carriers.length > 0 && !hasRun && !tested.canariesOf(surface).includes(id);
  });

  const changed = (surface === CLOUD_CLIENT ? [] : teamCanariesOf(manifest.canaries, surface)).flatMap((canary) => {
    const { pins } = own.find((one) => one.case === teamCaseId(canary)) ?? {};
    if (!pins) return `no trial ran the canary ${canary.id}`;
    if (!isOnly(pins.fixture_sha256, teamCaseDigest(canary))) return `the canary ${canary.id} has changed since it ran`;
    if (isBound || !choice) return [];
    const sent = expectBriefing(choice, teamCase(workspace, canary)).sources.filter(isSent);
    const paths = sent.map(({ path }) => path);
    const files = fingerprint(workspace, paths);
    return isOnly(pins.instructions_sha256, hashJson(files))
      ? []
      : `the instructions have changed since the canary ${canary.id} ran`;
  });
  return [...untested.map((id) => `no trial ran the canary ${id}`), ...changed];
}

function checkProbes(
  { controls }: Tested,
  { workspace }: Today,
  cases: readonly ApprovedCase[],
  declared: readonly (ClientProbe | OutsideProbe)[],
  who: Whose,
): Refusal[] {
  const ran = new Map(
    cases.flatMap((one) => (one.case.startsWith(PROBE) ? [[one.case.slice(PROBE.length), one.pins]] : [])),
  );
  const faults = declared.flatMap((probe) => {
    const pins = ran.get(probe.id);
    if (!pins) return `no probe tried ${probe.id}`;
    if (!isOnly(pins.fixture_sha256, hashJson(probe)))
      return `the action or the control of ${probe.id} has changed since it was probed`;
    const named = 'client' in probe && controls === undefined ? controlFilesOf(probe) : [];
    return named.length === 0 || isOnly(pins.instructions_sha256, hashJson(fingerprint(workspace, named)))
      ? []
      : `${listOf(named, 3, 'or')}, or an instruction file, has changed since ${probe.id} was probed`;
  });
  // A pass of a control that is gone says nothing of the repository.
  const expected = [...declared, ...planClientProbes(who.surface ?? '')].map(({ id }) => id);
  const gone = [...ran.keys()].filter((id) => !expected.includes(id));
  return [...faults, ...gone.map((id) => `${id} was probed, and the manifest no longer declares it`)].map((message) =>
    refusal('enforcement', 'control-not-tested', message, who),
  );
}

function checkControlFiles({ controls }: Tested, { manifest, workspace }: Today): Refusal[] {
  const changed =
    controls && manifest.enforcement ? changedBetween(controls, fingerprintControls(workspace, manifest)) : [];
  if (changed.length === 0) return [];
  const message = `${listOf(changed, 5)} changed since the controls were probed`;
  return [refusal('enforcement', 'control-not-tested', message, WHOLE_RUN)];
}

function isOnly(values: readonly (string | null)[] | undefined, wanted: string): boolean {
  return values?.every((value) => value === wanted) ?? false;
}
