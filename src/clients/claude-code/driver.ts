import type { Driver, LaunchSetup } from '../../protocol/driver.js';
import { exitCodeBy, FULL_CONTEXT, toolCalls } from '../../protocol/driver.js';
import { jsonOf } from '../../protocol/json.js';
import { shellTools } from '../../protocol/shell-use.js';
import { shellWord } from '../../text/shell.js';
import { mergeData, stringsOf, valueAt } from '../../text/structured.js';
import { compareVersions } from '../../text/versions.js';
import { ancestors, relative, resolve } from '../../tree/paths.js';
import { VIRTUAL_HOME } from '../../tree/workspace.js';
import { claudeAdditions } from './additions.js';
import { claudeFrames } from './frames.js';
import { claudeCalls, claudeReports, reportingHooks, withoutMeasuring } from './reports.js';

/** Some releases before this one refuse `--include-hook-events`, or crash on a project that lists no allowed tools. */
const MODERN_SINCE = '2.1.112';

export const claudeCodeDriver: Driver = {
  id: 'claude-code',
  command: 'claude',
  distribution: (_, { os, arch }) => ({
    kind: 'npm',
    package: '@anthropic-ai/claude-code',
    // Releases before 2.1.113 are JavaScript.
    executables: [
      `node_modules/@anthropic-ai/claude-code-${os}-${arch}/claude`,
      'node_modules/@anthropic-ai/claude-code/cli.js',
    ],
  }),
  timeoutSeconds: 120,
  writesToRepository: false,
  protocols: ['anthropic-messages'],
  launch: (setup) => ({
    args: [
      '-p',
      setup.mention === null ? setup.prompt : `${setup.prompt} @"${setup.mention}"`,
      '--output-format=stream-json',
      '--verbose',
      ...(isEarly(setup.version) ? [] : ['--include-hook-events']),
      // As root the client refuses to skip its permission checks. A list of allowed tools does the same job.
      '--permission-mode=default',
      '--allowedTools=Read,Bash,Write,Edit,Glob,Grep,Agent,Task',
      `--settings=${JSON.stringify({ ...reportingHooks(setup), env: toRecorder(setup) })}`,
      ...(setup.model === null ? [] : [`--model=${setup.model}`]),
    ],
    env: {
      ...toRecorder(setup),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
      // A person's first prompt comes after the servers and the plugins are there. These make a headless run wait too.
      MCP_CONNECTION_NONBLOCKING: '0',
      CLAUDE_CODE_SYNC_PLUGIN_INSTALL: '1',
      ...(setup.compacts && { CLAUDE_CODE_AUTO_COMPACT_WINDOW: `${FULL_CONTEXT}` }),
    },
    homeFiles: homeFiles(setup),
  }),
  toolCall: toolCalls({
    read: ({ path }) => ['Read', { file_path: path }],
    list: ({ path }) => ['Bash', { command: `ls ${shellWord(path)}` }],
    shell: ({ command }) => ['Bash', { command }],
    write: ({ path, content }) => ['Write', { file_path: path, content }],
    delegate({ prompt, agent = 'general-purpose' }, tools) {
      const name = ['Agent', 'Task'].find((known) => tools.includes(known));
      return name ? [name, { description: 'Delegate', prompt, subagent_type: agent, run_in_background: false }] : null;
    },
  }),
  shellUse: shellTools({ Bash: { background: 'run_in_background' }, Monitor: { background: true } }),
  exitCode: exitCodeBy(/^Exit code (\d+)/, { omitsZero: true }),
  frames: claudeFrames,
  asApproved({ env: { MCP_CONNECTION_NONBLOCKING, CLAUDE_CODE_SYNC_PLUGIN_INSTALL, ...env }, args, ...rest }) {
    return { ...rest, args: args.map(withoutMeasuring), env };
  },

  additions: claudeAdditions,
  loaderReports: claudeReports,
  accountOfCalls: claudeCalls,
};

function isEarly(version: string): boolean {
  return compareVersions(version, MODERN_SINCE) < 0;
}

/** A repository's settings may name a gateway or a cloud provider. Only settings on the command line outrank them. */
function toRecorder({ url, apiKey }: LaunchSetup): Record<string, string> {
  const providers = ['BEDROCK', 'VERTEX', 'FOUNDRY'].map((name) => [`CLAUDE_CODE_USE_${name}`, '0']);
  return { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: apiKey, ...Object.fromEntries(providers) };
}

function homeFiles({ version, declared, cwd, owner, env, trusted, readHome }: LaunchSetup): Record<string, string> {
  const configDir = env.CLAUDE_CONFIG_DIR && relative(VIRTUAL_HOME, resolve(cwd, env.CLAUDE_CONFIG_DIR));
  const moved = configDir && !configDir.startsWith('..') ? `${configDir}/` : null;
  const files: Record<string, string> = {};
  const merge = (path: string, values: (existing: unknown) => object) => {
    const existing = jsonOf(readHome(path)) ?? {};
    files[path] = JSON.stringify(mergeData(existing, values(existing)));
  };
  const { claude_md_excludes: excludes, instruction_files: instructionFiles } = declared;
  if (excludes !== undefined || instructionFiles !== undefined) {
    merge(`${moved ?? '.claude/'}settings.json`, (existing) => ({
      claudeMdExcludes: [...stringsOf(valueAt(existing, 'claudeMdExcludes')), ...stringsOf(excludes)],
      ...(instructionFiles !== undefined && {
        // The plugin goes by two names, and the user's own file may use either.
        pluginConfigs: Object.fromEntries(
          ['agents-md@builtin', 'cc-plugin-agents-md@builtin'].map((name) => [name, { options: { instructionFiles } }]),
        ),
      }),
    }));
  }
  // The client files these answers under the project's directory, which is one of these.
  const answers = {
    hasTrustDialogAccepted: trusted,
    ...(isEarly(version) && { allowedTools: [] }),
    ...(typeof declared.external_imports_approved === 'boolean' && {
      hasClaudeMdExternalIncludesApproved: declared.external_imports_approved,
    }),
  };
  merge(`${moved ?? ''}.claude.json`, () => ({
    projects: Object.fromEntries([...ancestors(cwd), owner ?? cwd].map((dir) => [dir, answers])),
  }));
  return files;
}
