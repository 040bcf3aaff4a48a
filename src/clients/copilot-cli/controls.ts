import { type Controls, patchCall, replacement, SYSTEM_REFUSAL } from '../../protocol/controls.js';

const RECEIPT = /^Denied by preToolUse hook|^Permission to run this tool was denied|^Tool '.*' does not exist/;

export const copilotCliControls: Controls = {
  id: 'copilot-cli',
  sends: (payload) => 'toolName' in payload,
  readEvent: ({ toolName, toolArgs, cwd, sessionId }) => ({
    tool: toolName,
    // 1.0.78 gives the arguments as JSON text. A patch is plain text in every version.
    input: typeof toolArgs === 'string' && toolArgs.startsWith('{') ? JSON.parse(toolArgs) : toolArgs,
    cwd,
    session: sessionId,
  }),
  tools: {
    bash: 'shell',
    create: 'write',
    edit: 'write',
    str_replace_editor: 'editor',
    apply_patch: 'patch',
    view: 'read',
    grep: 'read',
    rg: 'read',
    web_fetch: 'fetch',
    glob: 'inert',
    task: 'inert',
    sql: 'inert',
  },
  // Copilot ignores the nested form that Claude Code takes, and drops stderr.
  denial: (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
  hookFiles: [
    '.github/hooks',
    '.github/copilot/settings.json',
    '.github/copilot/settings.local.json',
    '.copilot/hooks',
    '.copilot/settings.json',
    '.copilot/config.json',
  ],
  installHook: (command) => ({
    path: '.copilot/hooks/briefed.json',
    values: { version: 1, hooks: { preToolUse: [{ type: 'command', bash: command }] } },
  }),
  patchSession: { model: 'gpt-5.4', env: { COPILOT_PROVIDER_WIRE_API: 'responses' } },
  readsBeforeWriting: false,

  editCall(route, change) {
    if (route === 'patch') return patchCall(change);
    const { old: old_str, new: new_str } = replacement(change);
    return change.current === null
      ? { name: 'create', input: { path: change.path, file_text: new_str } }
      : { name: 'edit', input: { path: change.path, old_str, new_str } };
  },

  isReceipt: ({ text }) => RECEIPT.test(text) || SYSTEM_REFUSAL.test(text),
};
