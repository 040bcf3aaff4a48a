import type { TranscriptReader } from '../protocol/transcript.js';
import { claudeCodeTranscripts } from './claude-code/transcript.js';
import { codexTranscripts } from './codex/transcript.js';
import { copilotCliTranscripts } from './copilot-cli/transcript.js';
import { geminiCliTranscripts } from './gemini-cli/transcript.js';

/** Every client whose transcripts can be read. */
export const TRANSCRIPT_READERS: readonly TranscriptReader[] = [
  codexTranscripts,
  claudeCodeTranscripts,
  copilotCliTranscripts,
  geminiCliTranscripts,
];
