// The names of aider 0.86.2's long options. Each key of .aider.conf.yml is handed to its command line as one.

/** These options also exist with `no-` before them. */
const TOGGLES = `add-gitignore-files analytics attribute-author attribute-co-authored-by
  attribute-commit-message-author attribute-commit-message-committer attribute-committer
  auto-accept-architect auto-commits auto-lint auto-test browser cache-prompts
  check-model-accepts-settings check-update copy-paste detect-urls dirty-commits dry-run fancy-input
  git git-commit-verify gitignore gui multiline notifications pretty restore-chat-history
  show-model-warnings show-release-notes stream suggest-shell-commands verify-ssl watch-files`;

const OTHERS = `3 35-turbo 35turbo 4 4-turbo 4o aiderignore alias analytics-disable analytics-log
  analytics-posthog-host analytics-posthog-project-api-key anthropic-api-key api-key apply
  apply-clipboard-edits architect assistant-output-color cache-keepalive-pings chat-history-file
  chat-language chat-mode code-theme commit commit-language commit-prompt completion-menu-bg-color
  completion-menu-color completion-menu-current-bg-color completion-menu-current-color config
  dark-mode deepseek disable-playwright edit-format editor editor-edit-format editor-model encoding
  env-file exit file haiku help input-history-file install-main-branch just-check-update light-mode
  line-endings lint lint-cmd list-models llm-history-file load map-multiplier-no-files map-refresh
  map-tokens max-chat-history-tokens message message-file mini model model-metadata-file
  model-settings-file models msg notifications-command o1-mini o1-preview openai-api-base
  openai-api-deployment-id openai-api-key openai-api-type openai-api-version openai-organization-id
  opus read reasoning-effort set-env shell-completions show-diffs show-prompts show-repo-map
  skip-sanity-check-repo sonnet subtree-only test test-cmd thinking-tokens timeout tool-error-color
  tool-output-color tool-warning-color update upgrade user-input-color verbose version vim
  voice-format voice-input-device voice-language weak-model yes-always`;

/** The option that a key stands for, or null when aider refuses it. A prefix will do if only one option has it. */
export function findOption(key: string): string | null {
  const name = key.replace(/^-+/, '');
  const options = [...TOGGLES.split(/\s+/).flatMap((one) => [one, `no-${one}`]), ...OTHERS.split(/\s+/)];
  if (options.includes(name)) return name;
  const [only, other] = options.filter((option) => option.startsWith(name));
  return only !== undefined && other === undefined ? only : null;
}
