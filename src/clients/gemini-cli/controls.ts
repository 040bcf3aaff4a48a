import {
  type Controls,
  hookForEveryTool,
  replacement,
  SYSTEM_REFUSAL,
  snakeCaseEvent,
} from '../../protocol/controls.js';

const RECEIPT = /Tool execution (?:blocked|denied)|denied by policy|Tool .* not found|is disabled by|Command rejected/;

export const geminiCliControls: Controls = {
  id: 'gemini-cli',
  sends: (payload) => payload.hook_event_name === 'BeforeTool',
  readEvent: snakeCaseEvent,
  tools: {
    run_shell_command: 'shell',
    write_file: 'write',
    replace: 'write',
    read_file: 'read',
    read_many_files: 'read',
    grep_search: 'read',
    web_fetch: 'fetch',
    glob: 'inert',
    list_directory: 'inert',
    invoke_agent: 'inert',
    write_todos: 'inert',
  },
  denial: (reason) => ({ decision: 'deny', reason }),
  hookFiles: ['.gemini/settings.json', '.gemini/policies', '.gemini/hooks'],
  installHook: (command) => ({ path: '.gemini/settings.json', values: hookForEveryTool('BeforeTool', command) }),
  patchSession: null,
  readsBeforeWriting: false,

  editCall(route, change) {
    const { old: old_string, new: new_string } = replacement(change);
    return route === 'patch'
      ? { name: 'replace', input: { file_path: change.path, instruction: 'Add a line', old_string, new_string } }
      : { name: 'write_file', input: { file_path: change.path, content: new_string } };
  },

  // A run without a terminal stops in a folder that is not trusted, unless it is told to go on.
  prepare: (launch, { trusted }) => {
    const { GEMINI_CLI_TRUST_WORKSPACE: _, ...env } = launch.env;
    return trusted ? launch : { ...launch, args: ['--skip-trust', ...launch.args], env };
  },

  isReceipt: ({ text }) => RECEIPT.test(text) || SYSTEM_REFUSAL.test(text),
};
