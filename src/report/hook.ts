import { controlsOf } from '../clients/controls.js';
import type { HookResult } from '../hook/decide.js';
import { printable } from '../text/printable.js';

const MAX_SUBJECT = 400;
const PRESUMPTIONS: Record<NonNullable<HookResult['presumed']>, string> = {
  'unknown-program': 'the command gives it to a program that is not known to only read it',
  'whole-folder': 'the command may change anything in a folder that holds it',
};

/** The one line that the language model is told about a denial. */
export function denialReason({ rule, pattern, subject, presumed }: HookResult): string {
  const what = (subject ?? '').slice(0, MAX_SUBJECT);
  const sentences: Record<NonNullable<HookResult['rule']>, string> = {
    'paths.deny_write': `${what} must not be changed (paths.deny_write: ${pattern})`,
    'paths.deny_read': `${what} must not be read (paths.deny_read: ${pattern})`,
    'commands.deny': `"${what}" must not be run (commands.deny: ${pattern})`,
    'tools.deny': `the tool ${what} must not be used (tools.deny: ${pattern})`,
    'network.deny': `${what} must not be contacted (network.deny: ${pattern})`,
    'network.allow': `${what} is not among the allowed hosts (network.allow)`,
    'own-files': `${what} is part of this check and must not be changed`,
    on_unknown: `"${what}" is known only once the command runs; spell it out (on_unknown: deny)`,
    error: `it could not be checked: ${what}`,
  };
  return printable(
    `briefed hook denied this call: ${sentences[rule ?? 'error']}${presumed ? `; ${PRESUMPTIONS[presumed]}` : ''}`,
  );
}

/** What the client expects on stdout. For a call that may run, that is nothing: an `allow` would skip its own prompts. */
export function renderHook(result: HookResult): string {
  const controls = result.decision === 'deny' ? controlsOf(result.client ?? '') : undefined;
  return controls ? JSON.stringify(controls.denial(denialReason(result))) : '';
}
