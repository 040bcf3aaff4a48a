// Public bug reports, each with the answer that its author needed.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check, explain } from '../../src/index.js';
import { renderExplanation } from '../../src/report/explain/text.js';
import { expandTree, readCases } from '../support/cases.js';
import { writeFiles, writeRepo } from '../support/repo.js';

/** What `explain` has to say, and the rule of `check` that warns. Only `probe` can see what a program adds. */
const ANSWERS = {
  'scoped-rule-import-is-eager': [
    /handbook\/sql.md is sent to Claude Code at launch, because .claude\/rules\/sql.md imports it.*Move the text into the rule/,
    'idle-scope',
  ],
  'empty-paths-list': [
    /always on for Claude Code, because an empty paths list means no scope. List a glob, or make it a skill/,
    'idle-scope',
  ],
  'scoped-rule-fires-in-dependencies': [
    /"!node_modules\/\*\*", which excludes nothing. Write "!node_modules\/\*\*\/\*.ts"/,
    'idle-scope',
  ],
  'root-settings-ignored-from-subfolder': [
    /read only in the launch directory. Copy it to svc\/.claude\/, or .*settings.local.json/,
    'idle-setting',
  ],
  'rules-generated-into-codex-memories': [
    /.codex\/memories\/style.md never reaches Codex.*Fold the text into AGENTS.md/,
    'unread-folder',
  ],
  'instructions-file-without-applyto': [/style.instructions.md .* a rule with no scope/, null],
  'cursor-rule-without-frontmatter': [/only when you name it. Add alwaysApply: true or globs/, 'idle-scope'],
  'skill-descriptions-over-budget': [
    /12 of 30 skills \(job19, job20 … job30\) are listed by name only.*Shorten the descriptions, or raise skillListingBudgetFraction/,
    'context-cut',
  ],
  'session-hook-output-cut': [/hook SessionStart: adds text that only probe can see/, null],
  'codex-instructions-file-replaces-base': [
    /.codex\/house.md replaces the built-in prompt of Codex.*developer_instructions/,
    null,
  ],
  'auto-memory-index-cut': [/memory\/MEMORY.md keeps .* cut after line 200 of 212.*Shorten the index/, 'context-cut'],
  'skills-only-under-dot-agents': [
    /The skill loose .* is not listed for Claude Code.*Link it under .claude\/skills/,
    'context-dropped',
  ],
  'gemini-launched-in-submodule': [
    /submodule, whose .git file ends the upward search. Start in the parent repository, or .*context.includeDirectories/,
    null,
  ],
  'opencode-instructions-beside-config': [
    /"house.md" of instructions matches no file; an entry starts from the launch directory .* write ".opencode\/house.md"/,
    'idle-setting',
  ],
  'opencode-agent-prompt-repeats-agents-md': [
    /AGENTS.md is sent twice to opencode.*Give the agent a prompt of its own/,
    'duplicate',
  ],
  'copilot-agent-in-package': [/2 sub-agents: .*offered by/, null],
  'codex-agents-md-in-dot-folder': [/.agent\/AGENTS.md never reaches Codex.*move it to the root/, 'unread-folder'],
  'codex-after-compaction': [/once the conversation is compacted.*Sent at launch.*AGENTS.md/s, null, 'compacted'],
  'mcp-server-instructions-cut': [/MCP server ledger: adds text that only probe can see/, null],
  'plugin-rules-never-load': [
    /market\/kit\/CLAUDE.md and market\/kit\/rules\/safety.md never reach Claude Code: a plugin supplies.*Copy the text to .claude\/rules/,
    'unread-folder',
  ],
  'ignored-file-missing-from-worktree': [
    /git ignores it, so it exists only in the main checkout. Commit it, or copy it/,
    null,
  ],
};
const ADDED_BY_A_PROGRAM = ['session-hook-output-cut', 'mcp-server-instructions-cut'];

describe.each(readCases('reports'))('$name', ({ name, client, tree, cwd, target, sent, sent_later, not_sent }) => {
  const [answer, rule, state] = ANSWERS[name];
  const write = () => {
    const root = writeRepo({});
    writeFiles(root, expandTree(tree, root));
    return root;
  };

  test('explain has the text that was sent, the cause and the remedy', async () => {
    const root = write();
    const result = await explain({
      dir: join(root, cwd),
      client,
      target: target ? join(root, target) : undefined,
      state,
      print: true,
    });
    const [{ sources, context }] = result.briefings;
    const textIn = (phase) => [...sources, ...context].flatMap((one) => (one.phase === phase && one.text) || []).join();
    const expected = sent.filter((word) => word !== 'MKHEAD' || !ADDED_BY_A_PROGRAM.includes(name));
    expect(expected.filter((word) => !textIn('launch').includes(word))).toEqual([]);
    expect(sent_later.filter((word) => !textIn('lazy').includes(word))).toEqual([]);
    expect(not_sent.filter((word) => (textIn('launch') + textIn('lazy')).includes(word))).toEqual([]);
    expect(renderExplanation(result, { width: 1000, color: false })).toMatch(answer);
  });

  test(rule ? `check warns with ${rule}` : 'check has nothing to warn of', async () => {
    const { findings } = await check({ dir: write(), client });
    expect([...new Set(findings.flatMap((one) => (one.severity === 'note' ? [] : one.rule)))]).toEqual(
      rule ? [rule] : [],
    );
  });
});
