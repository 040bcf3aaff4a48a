import { homedir } from 'node:os';
import { CONTROLS } from '../clients/controls.js';
import { CLIENTS } from '../clients/facts.js';
import { findByName } from '../clients/model/facts.js';
import { BriefedError, errorMessage } from '../errors.js';
import type { Controls } from '../protocol/controls.js';
import { sha256 } from '../text/hash.js';
import { isRecord, parseData } from '../text/structured.js';
import { didYouMean } from '../text/suggest.js';
import { diskStore } from '../tree/disk.js';
import { toNativePath, toViewPath } from '../tree/paths.js';
import { FileView } from '../tree/view.js';
import { appendToAuditLog } from './audit-log.js';
import { type HookRule, judge, type Presumption, type Violation } from './judge.js';
import { readPolicy } from './policy.js';
import { surroundingsAt } from './shell-words.js';
import { toolIntents } from './tool-intents.js';

export interface HookOptions {
  /** The JSON that the client gave its hook. An error stands for input that could not be read, and is denied. */
  input: string | Error;
  /** The policy file. */
  policy: string;
  /** By default, the client whose format the input is in. */
  client?: string;
  /** Overrules the policy's `audit_log`. */
  auditLog?: string;
  /** Overrules the policy's `root`. */
  root?: string;
}

/** The answer to one tool call. */
export interface HookResult {
  schema: 'briefed/hook/v1';
  /** `allow` only means that the policy has no objection. The client's own permissions still apply. */
  decision: 'allow' | 'deny';
  client: string | null;
  tool: string | null;
  rule: HookRule | null;
  /** The policy's entry that matched. */
  pattern: string | null;
  /** The path, command, host or tool that was refused. For an error, its message. */
  subject: string | null;
  /** Set when the call is only presumed to write the path. */
  presumed?: Presumption;
}

/** Decides whether a tool call may run, and logs it. It never throws: whatever goes wrong is a denial. */
export function hook(options: HookOptions): HookResult {
  const call: { client: string | null; tool: string | null; session?: unknown; cwd?: unknown; input?: unknown } = {
    client: null,
    tool: null,
  };
  let auditLog = options.auditLog;
  const decide = (): Violation | null => {
    const view = new FileView(diskStore());
    const home = toViewPath(homedir());
    const parsed = typeof options.input === 'string' ? parseData(options.input, 'json') : null;
    const payload = parsed?.ok && isRecord(parsed.value) ? parsed.value : null;
    const controls = options.client
      ? namedClient(options.client)
      : CONTROLS.find((one) => payload && one.sends(payload));
    call.client = controls?.id ?? null;

    const written = readPolicy(view, toViewPath(options.policy), home);
    auditLog ??= written.auditLog === null ? undefined : toNativePath(written.auditLog);
    const policy = {
      ...written,
      auditLog: auditLog === undefined ? null : toViewPath(auditLog),
      root: options.root === undefined ? written.root : toViewPath(options.root),
    };
    if (policy.root !== null && !view.isDir(policy.root)) {
      throw new BriefedError('invalid-policy', `the root ${toNativePath(policy.root)} is not a directory`);
    }

    if (options.input instanceof Error) throw options.input;
    if (!payload) throw new BriefedError('invalid-hook-input', 'the input is not a JSON object');
    const { tool, input, cwd, session } = controls?.readEvent(payload) ?? {};
    if (!controls || typeof tool !== 'string' || tool === '') {
      const whose = controls?.id ?? `any of ${CONTROLS.map(({ id }) => id).join(', ')}`;
      throw new BriefedError('invalid-hook-input', `the input is not a tool call from ${whose}`);
    }
    Object.assign(call, { tool, session, cwd, input });
    const dirs = [toViewPath(typeof cwd === 'string' ? cwd : '.'), toViewPath('.')] as const;
    // A client can run hooks that were written for another, and then uses that one's names for its tools.
    const kind = [controls, ...CONTROLS].find(({ tools }) => Object.hasOwn(tools, tool))?.tools[tool];
    const intents = toolIntents(tool, kind, input, surroundingsAt(view, home, dirs[0]));
    return judge(tool, intents, policy, { view, home, dirs });
  };

  const answer = (violation: Violation | null): HookResult => ({
    schema: 'briefed/hook/v1',
    decision: violation ? 'deny' : 'allow',
    client: call.client,
    tool: call.tool,
    rule: violation?.rule ?? null,
    pattern: violation?.pattern ?? null,
    subject: violation?.subject ?? null,
    ...(violation?.presumed && { presumed: violation.presumed }),
  });
  const result = answer(orDenial(decide));
  const fault = orDenial(() => {
    if (auditLog === undefined) return null;
    const input_sha256 = typeof options.input === 'string' ? sha256(options.input) : null;
    appendToAuditLog(auditLog, { time: new Date().toISOString(), ...result, ...call, input_sha256 });
    return null;
  });
  return fault ? answer(fault) : result;
}

function orDenial(attempt: () => Violation | null): Violation | null {
  try {
    return attempt();
  } catch (error) {
    return { rule: 'error', pattern: null, subject: errorMessage(error) };
  }
}

function namedClient(name: string): Controls {
  const facts = findByName(CLIENTS, name.replace(/@.*/, ''));
  const found = CONTROLS.find(({ id }) => id === facts?.id);
  if (found) return found;
  const ids = CONTROLS.map(({ id }) => id);
  throw new BriefedError('unknown-client', `"${name}" is not one of ${ids.join(', ')}${didYouMean(name, ids)}`);
}
