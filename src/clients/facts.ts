import { aiderFacts } from './aider/facts.js';
import { ampFacts } from './amp/facts.js';
import { claudeCodeFacts } from './claude-code/facts.js';
import { clineFacts } from './cline/facts.js';
import { clineCliFacts } from './cline-cli/facts.js';
import { codexFacts } from './codex/facts.js';
import { copilotCliFacts } from './copilot-cli/facts.js';
import { copilotCloudFacts } from './copilot-cloud/facts.js';
import { crushFacts } from './crush/facts.js';
import { cursorFacts } from './cursor/facts.js';
import { droidFacts } from './droid/facts.js';
import { geminiCliFacts } from './gemini-cli/facts.js';
import { gooseFacts } from './goose/facts.js';
import { kiloFacts } from './kilo/facts.js';
import { kimiCodeFacts } from './kimi-code/facts.js';
import type { ClientFacts } from './model/facts.js';
import { opencodeFacts } from './opencode/facts.js';
import { piFacts } from './pi/facts.js';
import { qwenCodeFacts } from './qwen-code/facts.js';
import { vscodeFacts } from './vscode/facts.js';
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
  clineCliFacts,
  droidFacts,
  kimiCodeFacts,
  vscodeFacts,
  copilotCloudFacts,
  cursorFacts,
  windsurfFacts,
  clineFacts,
  ampFacts,
];
