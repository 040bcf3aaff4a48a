import { sha256 } from '../text/hash.js';
import type {
  InstructionFile,
  Instructions,
  InstructionsLoadedEvent,
  InstructionsRecord,
  SkippedFile,
} from './types.js';

/** Completes a result with its digest. */
export function toInstructions(files: InstructionFile[], skipped: SkippedFile[]): Instructions {
  const labels = files.map((file) => [file.path, file.digest, file.truncated, file.scope, file.imported_by ?? null]);
  return { files, skipped, digest: sha256(JSON.stringify(labels)) };
}

/** Makes the entry for the header of a run's trace. Messages are left out, since a host's guard may quote the text. */
export function runHeader({ digest, files, skipped }: Instructions): InstructionsRecord {
  return {
    digest,
    files: files.map(({ content: _, ...facts }) => facts),
    skipped: skipped.map(({ path, reason }) => ({ path, reason })),
  };
}

export function loadedEvent(instructions: Instructions): InstructionsLoadedEvent {
  return { type: 'instructions.loaded', ...runHeader(instructions) };
}
