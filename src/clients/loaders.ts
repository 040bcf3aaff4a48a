import { aiderLoader } from './aider/loader.js';
import { ampLoader } from './amp/loader.js';
import { claudeCodeLoader } from './claude-code/loader.js';
import { clineLoader } from './cline/loader.js';
import { clineCliLoader } from './cline-cli/loader.js';
import { codexLoader } from './codex/loader.js';
import { copilotCliLoader } from './copilot-cli/loader.js';
import { copilotCloudLoader } from './copilot-cloud/loader.js';
import { crushLoader } from './crush/loader.js';
import { cursorLoader } from './cursor/loader.js';
import { droidLoader } from './droid/loader.js';
import { geminiCliLoader } from './gemini-cli/loader.js';
import { gooseLoader } from './goose/loader.js';
import { kiloLoader } from './kilo/loader.js';
import { kimiCodeLoader } from './kimi-code/loader.js';
import type { Loader } from './model/loader.js';
import { opencodeLoader } from './opencode/loader.js';
import { piLoader } from './pi/loader.js';
import { qwenCodeLoader } from './qwen-code/loader.js';
import { vscodeLoader } from './vscode/loader.js';
import { windsurfLoader } from './windsurf/loader.js';

/** Every client that can be predicted, in the order in which they are shown. */
export const LOADERS: readonly Loader[] = [
  codexLoader,
  claudeCodeLoader,
  copilotCliLoader,
  geminiCliLoader,
  qwenCodeLoader,
  opencodeLoader,
  kiloLoader,
  crushLoader,
  gooseLoader,
  aiderLoader,
  piLoader,
  clineCliLoader,
  droidLoader,
  kimiCodeLoader,
  vscodeLoader,
  copilotCloudLoader,
  cursorLoader,
  windsurfLoader,
  clineLoader,
  ampLoader,
];
