// The results of study S003 of Agent Errata (https://github.com/piiiico/agent-errata), as published on 2026-11-07.
// Its two rule files are given under the names that our layout uses.
import type { SurveyAnswers } from '../../src/probe/survey/types.js';

export const PUBLISHED_QUESTIONS = ['side_by_side', 'child_package', 'above_root', 'all_names'] as const;

export interface PublishedRow {
  client: string;
  version: string;
  answers: Pick<SurveyAnswers, (typeof PUBLISHED_QUESTIONS)[number]>;
}

const AGENTS = 'AGENTS.md';
const USUAL = { side_by_side: [AGENTS], child_package: [AGENTS, 'child/AGENTS.md'], above_root: [AGENTS] };
const NEITHER = { side_by_side: [], child_package: [], above_root: [] };

export const PUBLISHED: readonly PublishedRow[] = [
  {
    client: 'claude-code',
    version: '2.1.319',
    answers: {
      ...USUAL,
      side_by_side: ['CLAUDE.md'],
      above_root: ['../CLAUDE.md'],
      all_names: ['CLAUDE.local.md', 'CLAUDE.md'],
    },
  },
  { client: 'codex', version: '0.167.0', answers: { ...USUAL, all_names: ['AGENTS.override.md'] } },
  { client: 'gemini-cli', version: '0.67.0', answers: { ...NEITHER, all_names: ['GEMINI.md'] } },
  { client: 'qwen-code', version: '0.26.9', answers: { ...USUAL, all_names: [AGENTS, 'QWEN.md'] } },
  { client: 'opencode', version: '1.19.5', answers: { ...USUAL, all_names: [AGENTS] } },
  { client: 'kilo', version: '7.8.27', answers: { ...USUAL, all_names: ['.kilocode/rules/survey.md', AGENTS] } },
  {
    client: 'crush',
    version: '0.100.0',
    answers: {
      side_by_side: [AGENTS, 'CLAUDE.md'],
      child_package: ['child/AGENTS.md'],
      above_root: [AGENTS],
      all_names: [
        '.cursor/rules/survey.mdc',
        '.cursorrules',
        '.github/copilot-instructions.md',
        AGENTS,
        'CLAUDE.local.md',
        'CLAUDE.md',
        'CRUSH.md',
        'GEMINI.md',
      ],
    },
  },
  { client: 'goose', version: '1.57.0', answers: { ...USUAL, all_names: ['.goosehints', AGENTS] } },
  { client: 'aider', version: '0.86.2', answers: { ...NEITHER, all_names: [] } },
  {
    client: 'pi',
    version: '1.5.0',
    answers: { ...USUAL, above_root: ['../CLAUDE.md', AGENTS], all_names: ['../AGENTS.md', 'AGENTS.override.md'] },
  },
];
