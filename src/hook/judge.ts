import { CONTROLS } from '../clients/controls.js';
import { basename } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import { hostOf, type Intent, UNKNOWN } from './intent.js';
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
  const deniedTool = policy.denyTools.find((pattern) => matchesWildcards(pattern, tool));
  if (deniedTool !== undefined) return { rule: 'tools.deny', pattern: deniedTool, subject: tool };
  const judgePath = pathJudge(policy, scene);
  let undecided: Violation | null = null;
  for (const intent of intents) {
    const violation =
      intent.kind === 'run'
        ? judgeCommand(intent.words, policy)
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

  return (kind: 'read' | 'write' | 'erase' | 'touch', path: string): Violation | null => {
    const direct = kind === 'read' ? ofRead(path) : (ofWrite(path) ?? (kind === 'touch' ? ofRead(path) : null));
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

function judgeCommand(words: readonly string[], { denyCommands, denyWrite }: HookPolicy): Violation | null {
  const subject = words.join(' ');
  const pattern = denyCommands.find((rule) => matchesCommand(rule.trim().split(/\s+/), words, false));
  if (pattern !== undefined) return { rule: 'commands.deny', pattern, subject };
  const mayMatch = denyCommands.some((rule) => matchesCommand(rule.trim().split(/\s+/), words, true));
  return mayMatch || (denyWrite.length > 0 && words[0] === UNKNOWN) ? unknown(subject) : null;
}

/**
 * A rule names a program, its first operands, and options that may stand anywhere. A word that follows an option
 * may be that option's value, so `git push` also takes `git -C dir push`.
 */
function matchesCommand(rule: readonly string[], words: readonly string[], unknownFits: boolean): boolean {
  const fits = (pattern: string, word: string) =>
    matchesWildcards(pattern, word) || (unknownFits && word.includes(UNKNOWN));
  const [program = '', ...args] = words;
  const [wanted = '', ...rest] = rule;
  if (!fits(basename(wanted), basename(program))) return false;

  const letters = args.filter((arg) => /^-[a-z]+$/i.test(arg)).join('');
  const hasOption = (option: string) =>
    /^-[a-z]+$/i.test(option)
      ? [...option].every((letter) => letters.includes(letter))
      : args.some((arg) => matchesWildcards(option, arg) || arg.startsWith(`${option}=`));
  const operands = rest.filter((word) => !word.startsWith('-'));
  let matched = 0;
  for (const [index, arg] of args.entries()) {
    const next = operands[matched];
    if (next === undefined || arg.startsWith('-')) continue;
    if (fits(next, arg)) matched++;
    else if (!/^-[^=]+$/.test(args[index - 1] ?? '')) return false;
  }
  return matched === operands.length && rest.filter((word) => word.startsWith('-')).every(hasOption);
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

/** `*` stands for any text. */
function matchesWildcards(pattern: string, text: string): boolean {
  const [head = '', ...pieces] = pattern.split('*');
  const tail = pieces.pop();
  if (tail === undefined) return pattern === text;
  let at = text.startsWith(head) ? head.length : -1;
  for (const piece of pieces) {
    const found = at < 0 ? -1 : text.indexOf(piece, at);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && text.length - tail.length >= at && text.endsWith(tail);
}
