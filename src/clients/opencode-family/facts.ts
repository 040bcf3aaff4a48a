import type { ClientFacts } from '../model/facts.js';

export const NAMES = ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'] as const;

/** The settings that a manifest may declare, for the client whose variables start with `prefix`. */
export function describeSettings(prefix: string): Record<string, string> {
  return {
    instructions: "Paths and globs to send after AGENTS.md (`instructions` in the user's own settings).",
    disable_claude_code_prompt: `True to leave CLAUDE.md unread (\`${prefix}_DISABLE_CLAUDE_CODE_PROMPT\`).`,
    disable_project_config: `True to read no project file at launch (\`${prefix}_DISABLE_PROJECT_CONFIG\`).`,
  };
}

/** `folders` are the client's own, and `files` its settings files. */
export function contextFacts(
  folders: readonly string[],
  files: readonly string[],
): Pick<ClientFacts, 'contextFolders' | 'contextKeys'> {
  const both = (name: string) => folders.flatMap((folder) => [`${folder}/${name}s`, `${folder}/${name}`]);
  const paths = files.flatMap((name) => [name, ...folders.map((folder) => `${folder}/${name}`)]);
  return {
    contextFolders: { skill: [...both('skill'), '.agents/skills', '.claude/skills'], agent: both('agent') },
    contextKeys: paths.map((path) => ({
      path,
      format: 'json5ish',
      keys: [['skills'], ['agent'], ['mcp']],
      guarding: [['default_agent']],
    })),
  };
}
