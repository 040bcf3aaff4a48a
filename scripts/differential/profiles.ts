import type { Profile } from './profile.js';
import { aider } from './profiles/aider.js';
import { claudeCode } from './profiles/claude-code.js';
import { clineCli } from './profiles/cline-cli.js';
import { codex } from './profiles/codex.js';
import { copilotCli } from './profiles/copilot-cli.js';
import { crush } from './profiles/crush.js';
import { droid } from './profiles/droid.js';
import { geminiCli } from './profiles/gemini-cli.js';
import { goose } from './profiles/goose.js';
import { kilo } from './profiles/kilo.js';
import { kimiCode } from './profiles/kimi-code.js';
import { opencode } from './profiles/opencode.js';
import { pi } from './profiles/pi.js';
import { qwenCode } from './profiles/qwen-code.js';

export const PROFILES: Record<string, Profile> = {
  codex,
  'claude-code': claudeCode,
  'copilot-cli': copilotCli,
  'gemini-cli': geminiCli,
  'qwen-code': qwenCode,
  opencode,
  kilo,
  crush,
  goose,
  aider,
  pi,
  'cline-cli': clineCli,
  droid,
  'kimi-code': kimiCode,
};
