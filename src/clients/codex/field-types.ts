// The keys of config.toml that were measured. A value of another type stops Codex.
import { valueAt } from '../../text/structured.js';
import { eachKey, type FieldType, type FieldTypes, MAPPING, oneOf, TEXT, TEXTS, TRUTH } from '../model/field-types.js';
import { BUDGET, FALLBACKS, MARKERS } from './facts.js';

const COUNT: FieldType = { name: 'a whole number', fits: (value) => Number.isInteger(value) && Number(value) >= 0 };
const GRANULAR: FieldType = { name: 'a table "granular"', fits: (value) => valueAt(value, 'granular') !== undefined };

export const SETTING_TYPES: FieldTypes = {
  [BUDGET]: [COUNT],
  [FALLBACKS]: [TEXTS],
  [MARKERS]: [TEXTS],
  developer_instructions: [TEXT],
  model: [TEXT],
  model_context_window: [COUNT],
  model_reasoning_effort: [TEXT],
  model_reasoning_summary: [oneOf('auto', 'concise', 'detailed', 'none')],
  model_verbosity: [oneOf('low', 'medium', 'high')],
  personality: [oneOf('none', 'friendly', 'pragmatic')],
  approval_policy: [oneOf('untrusted', 'on-failure', 'on-request', 'never'), GRANULAR],
  sandbox_mode: [oneOf('read-only', 'workspace-write', 'danger-full-access')],
  web_search: [oneOf('disabled', 'cached', 'indexed', 'live')],
  ...eachKey('agents features hooks mcp_servers mcp_servers.*', MAPPING),
  ...eachKey('sandbox_workspace_write shell_environment_policy skills tools', MAPPING),
  'agents.max_threads': [COUNT],
  'features.*': [TRUTH, MAPPING],
  'mcp_servers.*.command': [TEXT],
  'mcp_servers.*.args': [TEXTS],
};
