// What Copilot CLI accepts in the frontmatter of skills, commands and sub-agents.
import { isRecord, valueAt } from '../../text/structured.js';
import { FOR_USER_ONLY } from '../model/definitions.js';
import { EMPTY, type FieldType, type FieldTypes, mappingOf, TEXT, TEXTS, TRUTH } from '../model/field-types.js';

export const COMMAND_TYPES: FieldTypes = {
  'allowed-tools': [TEXT, TEXTS],
  'argument-hint': [TEXT, EMPTY],
  [FOR_USER_ONLY]: [TRUTH],
};

export const SKILL_TYPES: FieldTypes = { ...COMMAND_TYPES, 'user-invocable': [TRUTH] };

const SERVERS = mappingOf(
  'a mapping of servers, each with tools and with command and args or type and url',
  (server) => {
    const has = (...keys: string[]) => keys.every((key) => valueAt(server, key) !== undefined);
    return has('tools') && (has('command', 'args') || has('type', 'url'));
  },
);

export const OLD_AGENT_TYPES: FieldTypes = {
  tools: [TEXT, TEXTS],
  model: [TEXT],
  skills: [TEXTS],
  infer: [TRUTH],
  'user-invocable': [TRUTH],
  [FOR_USER_ONLY]: [TRUTH],
  'mcp-servers': [SERVERS, EMPTY],
};

const SOME_TEXTS: FieldType = { ...TEXTS, fits: (value) => TEXTS.fits(value) && String(value) !== '' };

export const AGENT_TYPES: FieldTypes = {
  ...OLD_AGENT_TYPES,
  model: [TEXT, SOME_TEXTS],
  hooks: [mappingOf('a mapping of events to lists', Array.isArray)],
};

const USUAL_EVENT = /^(?:preToolUse|postToolUse|stop)$/i;

/** Whether a sub-agent's hooks have a form that the client was seen to accept. It refuses some of the others. */
export function hasUsualHooks(hooks: unknown): boolean {
  const isCommand = (hook: unknown) =>
    valueAt(hook, 'type') === 'command' && TEXT.fits(valueAt(hook, 'bash') ?? valueAt(hook, 'command'));
  return Object.entries(isRecord(hooks) ? hooks : {}).every(
    ([event, groups]) =>
      USUAL_EVENT.test(event) &&
      [groups].flat().every((group) => [valueAt(group, 'hooks') ?? group].flat().every(isCommand)),
  );
}
