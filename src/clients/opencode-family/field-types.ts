// What opencode accepts in its settings and in the definition of an agent. Kilo accepts some empty values too.
import { isRecord, valueAt } from '../../text/structured.js';
import {
  eachKey,
  type FieldType,
  type FieldTypes,
  MAPPING,
  mappingOf,
  NUMBER,
  oneOf,
  TEXT,
  TEXTS,
  TRUTH,
} from '../model/field-types.js';

const COUNT: FieldType = {
  name: 'a whole number above 0',
  fits: (value) => Number.isInteger(value) && Number(value) > 0,
};
const HEX_COLOR: FieldType = {
  name: 'a colour such as "#ff8800"',
  fits: (value) => /^#[\da-f]{6}$/i.test(String(value)),
};
const ACTION = oneOf('allow', 'ask', 'deny');
/** These tools take no patterns. */
const PLAIN_TOOLS = ['todowrite', 'question', 'webfetch', 'websearch', 'doom_loop'];

/** `blank` holds `EMPTY` for a client that takes an empty value to remove a setting. */
export function agentTypes(blank: readonly FieldType[]): FieldTypes {
  const isAction = (value: unknown) => [ACTION, ...blank].some(({ fits }) => fits(value));
  const isRule = (value: unknown, tool: string) =>
    isAction(value) || (isRecord(value) && !PLAIN_TOOLS.includes(tool) && Object.values(value).every(isAction));
  return {
    description: [TEXT, ...blank],
    tools: [mappingOf('a mapping of tools to true or false', TRUTH.fits)],
    model: [TEXT, ...blank],
    variant: [TEXT, ...blank],
    color: [HEX_COLOR, oneOf('primary', 'secondary', 'accent', 'success', 'warning', 'error', 'info')],
    mode: [oneOf('subagent', 'primary', 'all')],
    temperature: [NUMBER, ...blank],
    top_p: [NUMBER, ...blank],
    steps: [COUNT, ...blank],
    maxSteps: [COUNT],
    hidden: [TRUTH],
    disable: [TRUTH],
    options: [MAPPING],
    permission: [ACTION, mappingOf('a mapping of tools to those', isRule), ...blank],
  };
}

const SERVER: FieldType = {
  name: 'a server of type "local" with a list as its command, or of type "remote" with a url',
  fits(server) {
    const [type, command, url, enabled] = ['type', 'command', 'url', 'enabled'].map((key) => valueAt(server, key));
    return TRUTH.fits(enabled) || (type === 'local' ? TEXTS.fits(command) : type === 'remote' && TEXT.fits(url));
  },
};

/** The keys that were measured. `agent` holds the types of an agent's keys. */
export function settingTypes(agent: FieldTypes, blank: readonly FieldType[]): FieldTypes {
  const all = (keys: string, ...types: FieldType[]) => eachKey(keys, ...types, ...blank);
  return {
    instructions: [TEXTS],
    ...all('model small_model default_agent username', TEXT),
    ...all('disabled_providers enabled_providers', TEXTS),
    ...all('agent agent.* command command.* compaction mcp provider provider.* skills watcher', MAPPING),
    ...all('formatter lsp', TRUTH, MAPPING),
    ...all('plugin', { name: 'a list', fits: Array.isArray }),
    ...all('snapshot', TRUTH),
    ...all('share', oneOf('manual', 'auto', 'disabled')),
    ...all('autoupdate', TRUTH, oneOf('notify')),
    ...all('mcp.*', SERVER),
    ...Object.fromEntries(['permission', 'tools'].map((key) => [key, agent[key] ?? []])),
    ...Object.fromEntries(Object.entries(agent).map(([key, types]) => [`agent.*.${key}`, types])),
  };
}

export const COMMAND_TYPES: FieldTypes = { description: [TEXT], agent: [TEXT], model: [TEXT], subtask: [TRUTH] };
