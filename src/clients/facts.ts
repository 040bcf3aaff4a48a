import { aiderFacts } from './aider/facts.js';
import { ampFacts } from './amp/facts.js';
import { claudeCodeFacts } from './claude-code/facts.js';
import { clineFacts } from './cline/facts.js';
import { codexFacts } from './codex/facts.js';
import { copilotCliFacts } from './copilot-cli/facts.js';
import { copilotCloudFacts } from './copilot-cloud/facts.js';
import { crushFacts } from './crush/facts.js';
import { cursorFacts } from './cursor/facts.js';
import { geminiCliFacts } from './gemini-cli/facts.js';
import { gooseFacts } from './goose/facts.js';
import { kiloFacts } from './kilo/facts.js';
import type { ClientFacts } from './model/facts.js';
import { opencodeFacts } from './opencode/facts.js';
import { piFacts } from './pi/facts.js';
import { qwenCodeFacts } from './qwen-code/facts.js';
import { windsurfFacts } from './windsurf/facts.js';

/** Every client that briefed knows. */
export const CLIENTS: readonly ClientFacts[] = [
  codexFacts,
  claudeCodeFacts,
  copilotCliFacts,
  geminiCliFacts,
  qwenCodeFacts,
  opencodeFacts,
  kiloFacts,
  crushFacts,
  gooseFacts,
  aiderFacts,
  piFacts,
  copilotCloudFacts,
  cursorFacts,
  windsurfFacts,
  clineFacts,
  ampFacts,
];
