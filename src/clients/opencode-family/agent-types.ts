// What opencode accepts in the definition of an agent. Kilo accepts some empty values too.
import { isRecord } from '../../text/structured.js';
import {
  type EMPTY,
  type FieldType,
  type FieldTypes,
  MAPPING,
  mappingOf,
  NUMBER,
  oneOf,
  TEXT,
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
export function agentTypes(blank: readonly (typeof EMPTY)[]): FieldTypes {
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
