import { BriefedError } from '../errors.js';
import { decodeData } from '../text/decode.js';
import { isRecord, parseData, valueAt } from '../text/structured.js';
import { didYouMean } from '../text/suggest.js';
import { dirname, resolve, toNativePath } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import { readCommandEntry, readPathEntry, readToolEntry } from './policy-entries.js';

const MAX_POLICY_BYTES = 1024 * 1024;

export interface HookPolicy {
  /** The policy file itself. */
  file: string;
  /** Where relative patterns start. Null for every repository that holds the path in question. */
  root: string | null;
  denyWrite: string[];
  denyRead: string[];
  /** Each entry as it is written, and its words. */
  denyCommands: { entry: string; rule: string[] }[];
  denyTools: string[];
  /** Null when every host that is not denied is allowed. */
  allowHosts: string[] | null;
  denyHosts: string[];
  auditLog: string | null;
  /** What to do with a program, file or host that is known only once the command runs. */
  onUnknown: 'deny' | 'allow';
}

const SECTIONS: Readonly<Record<string, readonly string[]>> = {
  paths: ['deny_write', 'deny_read'],
  commands: ['deny'],
  tools: ['deny'],
  network: ['allow', 'deny'],
};
const KEYS = [...Object.keys(SECTIONS), 'root', 'audit_log', 'on_unknown'];
const HOST_PATTERN = /^(?:\*|(?:\*\.)?[\p{L}\d_-]+(?:\.[\p{L}\d_-]+)*|\[[\da-f:.]+\])$/iu;

/** Reads a policy in YAML or JSON. A misspelt key would leave something unguarded, so every fault is an error. */
export function readPolicy(view: FileView, file: string, home: string): HookPolicy {
  const refuse = (fault: string): never => {
    throw new BriefedError('invalid-policy', `the policy ${toNativePath(file)} ${fault}`);
  };
  if (view.size(file) > MAX_POLICY_BYTES) refuse(`has more than ${MAX_POLICY_BYTES} bytes`);
  const bytes = view.read(file) ?? refuse(view.exists(file) ? 'cannot be read as a file' : 'does not exist');
  const parsed = parseData(decodeData(bytes), file.endsWith('.json') ? 'json' : 'yaml');
  if (!parsed.ok) return refuse(`is not valid${parsed.line ? ` at line ${parsed.line}` : ''}: ${parsed.message}`);

  const requireKeys = (value: unknown, keys: readonly string[], prefix: string) => {
    if (!isRecord(value)) return refuse(`must hold ${prefix.replace('.', ' as ')}a mapping of ${keys.join(', ')}`);
    const stray = Object.keys(value).find((key) => !keys.includes(key));
    if (stray !== undefined) refuse(`has the unknown key "${prefix}${stray}"${didYouMean(stray, keys)}`);
  };
  requireKeys(parsed.value, KEYS, '');
  for (const [name, keys] of Object.entries(SECTIONS)) {
    const section = valueAt(parsed.value, name);
    if (section !== undefined) requireKeys(section, keys, `${name}.`);
  }

  const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';
  const list = (...keys: string[]): string[] | null => {
    const value = valueAt(parsed.value, ...keys);
    if (value === undefined) return null;
    return Array.isArray(value) && value.every(isText)
      ? value
      : refuse(`must give ${keys.join('.')} as a list of strings`);
  };
  const entries = <T>(
    section: string,
    key: string,
    read: (entry: string, refuse: (advice: string) => never) => T,
  ): T[] =>
    (list(section, key) ?? []).map((entry) =>
      read(entry, (advice) => refuse(`has "${entry}" in ${section}.${key}; ${advice}`)),
    );
  const hosts = (key: string) =>
    list('network', key)?.map((host) =>
      HOST_PATTERN.test(host) ? host : refuse(`has "${host}" in network.${key}; give a host, "*.host" or "*"`),
    ) ?? null;
  const path = (key: string): string | null => {
    const value = valueAt(parsed.value, key);
    if (value === undefined) return null;
    if (!isText(value)) return refuse(`must give ${key} as a path`);
    return value.startsWith('~/') ? resolve(home, value.slice(2)) : resolve(dirname(file), value);
  };
  const onUnknown = valueAt(parsed.value, 'on_unknown') ?? 'deny';
  return {
    file,
    root: path('root'),
    denyWrite: entries('paths', 'deny_write', readPathEntry).flat(),
    denyRead: entries('paths', 'deny_read', readPathEntry).flat(),
    denyCommands: entries('commands', 'deny', (entry, fail) => ({ entry, rule: readCommandEntry(entry, home, fail) })),
    denyTools: entries('tools', 'deny', readToolEntry),
    allowHosts: hosts('allow'),
    denyHosts: hosts('deny') ?? [],
    auditLog: path('audit_log'),
    onUnknown:
      onUnknown === 'deny' || onUnknown === 'allow' ? onUnknown : refuse('must give on_unknown as deny or allow'),
  };
}
