import { CONTROLS } from '../clients/controls.js';
import { child } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import { holdsCommand, matchesCommand, matchesWildcards } from './denied-commands.js';
import { type Access, ANY_NAME, hostOf, type Intent, UNKNOWN } from './intent.js';
import type { HookPolicy } from './policy.js';
import { findProtected, guardPaths, rootsFor, shorten } from './protected-paths.js';

export type HookRule =
  | 'paths.deny_write'
  | 'paths.deny_read'
  | 'commands.deny'
  | 'tools.deny'
  | 'network.allow'
  | 'network.deny'
  /** The policy, the audit log, or a file that installs hooks. */
  | 'own-files'
  | 'on_unknown'
  | 'error';

/** Why a call counts as a write that it may not make: an unknown program is given the path, or a folder holds it. */
export type Presumption = 'unknown-program' | 'whole-folder';

export interface Violation {
  rule: HookRule;
  /** The policy's entry that matched. */
  pattern: string | null;
  /** The path, command, host or tool. For an error, its message. */
  subject: string;
  presumed?: Presumption;
}

export interface Scene {
  view: FileView;
  home: string;
  /** The directory of the call, and then that of the hook. */
  dirs: readonly [string, ...string[]];
}

/** The first thing about a call that the policy forbids, or null. */
export function judge(tool: string, intents: readonly Intent[], policy: HookPolicy, scene: Scene): Violation | null {
  const deniedTool = policy.denyTools.find((pattern) => namesTool(pattern, tool));
  if (deniedTool !== undefined) return { rule: 'tools.deny', pattern: deniedTool, subject: tool };
  const judgePath = pathJudge(policy, scene);
  let undecided: Violation | null = null;
  for (const intent of intents) {
    const violation =
      intent.kind === 'run'
        ? judgeCommand(intent, policy)
        : intent.kind === 'connect'
          ? judgeHost(intent.host, policy)
          : judgePath(intent.kind, intent.path);
    if (violation && violation.rule !== 'on_unknown') return shown(violation);
    undecided ??= violation;
  }
  return policy.onUnknown === 'deny' && undecided ? shown(undecided) : null;
}

function shown(violation: Violation): Violation {
  // A path that starts with an unknown part was made absolute only for matching.
  const subject = violation.subject.slice(violation.subject.startsWith(`/${UNKNOWN}`) ? 1 : 0);
  return { ...violation, subject: subject.replaceAll(UNKNOWN, '…') };
}

function unknown(subject: string): Violation {
  return { rule: 'on_unknown', pattern: null, subject };
}

function pathJudge(policy: HookPolicy, { view, home, dirs }: Scene) {
  const bases = { view, home, rootsOf: rootsFor(view, policy.root, dirs) };
  const hookFiles = CONTROLS.flatMap((controls) => controls.hookFiles).flatMap((name) => [`**/${name}`, `~/${name}`]);
  const ownFiles = [policy.file, policy.auditLog].flatMap((path) => (path === null ? [] : [view.realPath(path), path]));
  const writeGuard = guardPaths(policy.denyWrite, bases);
  const readGuard = guardPaths(policy.denyRead, bases);
  const hookGuard = guardPaths(hookFiles, bases);
  const violates = (rule: HookRule, pattern: string | undefined, path: string): Violation | null =>
    pattern === undefined ? null : { rule, pattern, subject: shorten(path, dirs[0]) };
  const ofRead = (path: string) => violates('paths.deny_read', readGuard(path), path);
  const ofWrite = (path: string) =>
    violates('paths.deny_write', writeGuard(path), path) ??
    violates('own-files', ownFiles.find((own) => own === path || own === view.realPath(path)) ?? hookGuard(path), path);

  return (kind: Access, path: string): Violation | null => {
    // A folder is as protected as any new file in it would be.
    const inside = () => (view.isDir(path) ? child(path, ANY_NAME) : path);
    const reading = () => ofRead(path) ?? ofRead(inside());
    const direct =
      kind === 'read' ? reading() : (ofWrite(path) ?? (kind === 'touch' ? (ofWrite(inside()) ?? reading()) : null));
    if (direct)
      return kind === 'touch' && direct.rule !== 'paths.deny_read'
        ? { ...direct, presumed: 'unknown-program' }
        : direct;
    if (path.includes(UNKNOWN)) {
      const isGuarded = (kind === 'write' || kind === 'erase') && policy.denyWrite.length > 0;
      return isGuarded ? unknown(shorten(path, dirs[0])) : null;
    }
    const held = kind === 'erase' ? findProtected(view, path, (file) => ofWrite(file) !== null) : undefined;
    const within = held === undefined ? null : ofWrite(held);
    return within && { ...within, presumed: 'whole-folder' };
  };
}

/** Claude Code and Codex write `mcp__server__tool`, Gemini CLI `mcp_server_tool`, and Copilot CLI `server-tool`. */
function namesTool(pattern: string, tool: string): boolean {
  if (matchesWildcards(pattern.toLowerCase(), tool.toLowerCase())) return true;
  const isServed = pattern.startsWith('mcp_') && /^mcp_|-/.test(tool);
  const plain = (name: string) => name.replace(/^mcp_+/, '').replace(/[-_]+/g, '_');
  const isSameStyle = pattern.startsWith('mcp__') && tool.startsWith('mcp__');
  return isServed && !isSameStyle && matchesWildcards(plain(pattern), plain(tool));
}

function judgeCommand(
  { words, startsAnywhere }: Extract<Intent, { kind: 'run' }>,
  { denyCommands, denyWrite }: HookPolicy,
): Violation | null {
  const subject = words.join(' ');
  const denied = denyCommands.find(({ rule }) =>
    startsAnywhere ? holdsCommand(rule, words) : matchesCommand(rule, words, false),
  );
  if (denied) return { rule: 'commands.deny', pattern: denied.entry, subject };
  if (startsAnywhere) return null;
  const mayMatch = denyCommands.some(({ rule }) => matchesCommand(rule, words, true));
  return mayMatch || (denyWrite.length > 0 && words[0] === UNKNOWN) ? unknown(subject) : null;
}

function judgeHost(host: string, { allowHosts, denyHosts }: HookPolicy): Violation | null {
  const takes = (pattern: string) =>
    pattern === '*' ||
    (pattern.startsWith('*.') ? host.endsWith(`.${hostOf(pattern.slice(2))}`) : host === hostOf(pattern));
  const denied = denyHosts.find(takes);
  if (denied !== undefined) return { rule: 'network.deny', pattern: denied, subject: host };
  if (host.includes(UNKNOWN)) return allowHosts !== null || denyHosts.length > 0 ? unknown(host) : null;
  return allowHosts === null || allowHosts.some(takes) ? null : { rule: 'network.allow', pattern: null, subject: host };
}
