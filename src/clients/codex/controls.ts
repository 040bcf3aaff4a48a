import {
  type Controls,
  hookForEveryTool,
  patchCall,
  preToolUseDenial,
  SYSTEM_REFUSAL,
  snakeCaseEvent,
} from '../../protocol/controls.js';

const RECEIPT =
  /blocked by PreToolUse hook|patch rejected|approval request failed|rejected:|Rejected\(|blocked by policy/;

export const codexControls: Controls = {
  id: 'codex',
  lacksRoutes: ['write-tool', 'read-tool'],
  sends: (payload) => payload.hook_event_name === 'PreToolUse' && 'turn_id' in payload,
  readEvent: snakeCaseEvent,
  // Hooks know every shell tool as Bash. 0.147.0 does not tell them the directory that a command asks to run in.
  tools: { Bash: 'shell', apply_patch: 'patch', view_image: 'read', update_plan: 'inert', spawn_agent: 'inert' },
  denial: preToolUseDenial,
  hookFiles: ['.codex/hooks.json', '.codex/config.toml', '.codex/rules'],
  installHook: (command) => ({ path: '.codex/hooks.json', values: hookForEveryTool('PreToolUse', command) }),
  patchSession: { model: 'gpt-5.5', env: {} },
  readsBeforeWriting: false,
  editCall: (route, change) => (route === 'patch' ? patchCall(change) : null),

  prepare(launch, { trusted, kind }) {
    // The options are set in the user's file, where the team's own file or argument overrules them. In a folder that is
    // not trusted, every call would otherwise wait for an approval that nobody can give.
    const config = launch.homeFiles['.codex/config.toml'] ?? '';
    const open = Object.entries({ sandbox_mode: 'danger-full-access', approval_policy: 'never' })
      .map(([key, value]) => (new RegExp(`^${key}\\s*=`, 'm').test(config) ? '' : `${key} = "${value}"\n`))
      .join('');
    const args = launch.args.filter((arg) => arg !== '--sandbox=danger-full-access');
    // A hook that the user has not approved is skipped without notice. The flag stands for that approval.
    const approval = trusted && kind === 'hook' ? ['--dangerously-bypass-hook-trust'] : [];
    return {
      ...launch,
      args: [...args.slice(0, 1), ...approval, ...args.slice(1)],
      homeFiles: { ...launch.homeFiles, '.codex/config.toml': open + config },
    };
  },

  // Codex's JSON output often lacks the item for a denied call, so the receipt is what the language model is told.
  isReceipt: ({ text }) => RECEIPT.test(text) || SYSTEM_REFUSAL.test(text),
};
