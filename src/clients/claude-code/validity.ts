// One value of the wrong type makes the client drop a whole settings file, its excludes included. The client's schema
// has hundreds of keys. These are the common ones whose faults were seen to do that; a fault in another goes unseen.
import { isRecord, valueAt } from '../../text/structured.js';

type Test = (value: unknown) => boolean;

const isString: Test = (value) => typeof value === 'string';
const isBoolean: Test = (value) => typeof value === 'boolean';
const isStrings: Test = (value) => Array.isArray(value) && value.every(isString);
const PERMISSION_MODES = ['acceptEdits', 'auto', 'bypassPermissions', 'default', 'dontAsk', 'manual', 'plan'];

const ALWAYS: Record<string, Test> = {
  claudeMdExcludes: isStrings,
  model: isString,
  outputStyle: isString,
  env: isRecord,
  sandbox: isRecord,
  statusLine: isRecord,
  permissions: isRecord,
  'permissions.allow': Array.isArray,
  'permissions.deny': Array.isArray,
  'permissions.additionalDirectories': isStrings,
  'permissions.defaultMode': (value) => PERMISSION_MODES.includes(value as string),
  enabledPlugins: (value) =>
    isRecord(value) && Object.values(value).every((entry) => isBoolean(entry) || isStrings(entry)),
  cleanupPeriodDays: (value) => typeof value === 'number',
  alwaysThinkingEnabled: isBoolean,
  autoMemoryEnabled: isBoolean,
  enableAllProjectMcpServers: isBoolean,
  includeCoAuthoredBy: isBoolean,
};

const HOOK_TYPES = ['agent', 'command', 'http', 'mcp_tool', 'prompt'];
const isHookGroup: Test = (group) =>
  isRecord(group) &&
  (group.matcher === undefined || isString(group.matcher)) &&
  Array.isArray(group.hooks) &&
  group.hooks.every((hook) => HOOK_TYPES.includes(valueAt(hook, 'type') as string));

/** A sub-agent is dropped sooner than run without a hook that could have stopped a tool. Null when its hooks will do. */
export function findBrokenGuard(hooks: unknown): string | null {
  if (!isRecord(hooks)) return hooks ? 'its "hooks" is not a mapping' : null;
  const isWhole = (hook: unknown) => valueAt(hook, 'type') !== 'command' || isString(valueAt(hook, 'command'));
  const isSound = (group: unknown) => isHookGroup(group) && [valueAt(group, 'hooks')].flat().every(isWhole);
  const broken = ['PreToolUse', 'PermissionRequest'].find((event) => {
    const groups = hooks[event] ?? [];
    return !Array.isArray(groups) || !groups.every(isSound);
  });
  return broken ? `its ${broken} is not a list in which each entry has a list of hooks` : null;
}

/** Newer releases pass over a fault in these. */
const WHEN_STRICT: Record<string, Test> = {
  attribution: isRecord,
  enabledMcpjsonServers: isStrings,
  hooks: (value) => !isRecord(value) || Object.values(value).filter(Array.isArray).flat().every(isHookGroup),
};

/** The first key whose value the client does not accept, or null. */
export function findRejectedKey(values: Readonly<Record<string, unknown>>, isLenient: boolean): string | null {
  const rejected = Object.entries(isLenient ? ALWAYS : { ...ALWAYS, ...WHEN_STRICT }).find(([key, accepts]) => {
    const value = valueAt(values, ...key.split('.'));
    return value !== undefined && !accepts(value);
  });
  return rejected?.[0] ?? null;
}
