import {
  type Controls,
  hookForEveryTool,
  preToolUseDenial,
  replacement,
  SYSTEM_REFUSAL,
  snakeCaseEvent,
} from '../../protocol/controls.js';

const RECEIPT =
  /^PreToolUse:\S+ hook error|denied by your permission settings|Permission to use .* has been denied|haven't granted it yet|No such tool available|was blocked/s;

export const claudeCodeControls: Controls = {
  id: 'claude-code',
  sends: (payload) => payload.hook_event_name === 'PreToolUse',
  readEvent: snakeCaseEvent,
  tools: {
    Bash: 'shell',
    Monitor: 'shell',
    Write: 'write',
    Edit: 'write',
    MultiEdit: 'write',
    NotebookEdit: 'write',
    Read: 'read',
    Grep: 'read',
    WebFetch: 'fetch',
    Glob: 'inert',
    Agent: 'inert',
    Task: 'inert',
    TodoWrite: 'inert',
  },
  denial: preToolUseDenial,
  hookFiles: ['.claude/settings.json', '.claude/settings.local.json', '.claude/hooks'],
  installHook: (command) => ({ path: '.claude/settings.json', values: hookForEveryTool('PreToolUse', command) }),
  patchSession: null,
  readsBeforeWriting: true,

  editCall(route, change) {
    const { old: old_string, new: new_string } = replacement(change);
    return route === 'patch'
      ? { name: 'Edit', input: { file_path: change.path, old_string, new_string } }
      : { name: 'Write', input: { file_path: change.path, content: new_string } };
  },

  // 2.1.226 gives the language model a hook's reason with no prefix. Then the hook's event shows that it was a denial.
  isReceipt: ({ text, failed }, stdout) =>
    failed &&
    (RECEIPT.test(text) || SYSTEM_REFUSAL.test(text) || stdout.split('\n').some((line) => isHookAnswer(line, text))),
};

function isHookAnswer(line: string, reason: string): boolean {
  const unescaped = (text: string) => text.replaceAll('\\', '');
  return (
    line.includes('"hook_response"') &&
    /deny|block/.test(line) &&
    unescaped(line).includes(unescaped(JSON.stringify(reason.trim()).slice(1, -1)))
  );
}
