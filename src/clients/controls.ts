import type { Controls } from '../protocol/controls.js';
import { claudeCodeControls } from './claude-code/controls.js';
import { codexControls } from './codex/controls.js';
import { copilotCliControls } from './copilot-cli/controls.js';
import { geminiCliControls } from './gemini-cli/controls.js';

/** The clients whose controls can be probed. Codex's hook input extends Claude Code's, so it is recognised first. */
export const CONTROLS: readonly Controls[] = [codexControls, claudeCodeControls, copilotCliControls, geminiCliControls];

export function controlsOf(id: string): Controls | undefined {
  return CONTROLS.find((controls) => controls.id === id);
}
