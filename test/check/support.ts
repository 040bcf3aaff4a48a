import { runCheck } from '../../src/check/engine.js';
import { readManifest } from '../../src/manifest/read.js';
import { layoutWorkspace } from '../../src/tree/layout.js';

/** The findings for a layout held in memory. */
export async function findingsOf(tree, { clients = undefined, ...layout } = {}) {
  const workspace = layoutWorkspace({ tree, ...layout });
  return runCheck({ workspace, manifest: await readManifest(workspace), clients }).findings;
}

/** `error truncated AGENTS.md:12`, for each error and warning. */
export function brief(findings, { notes = false } = {}) {
  return findings
    .filter(({ severity }) => notes || severity !== 'note')
    .map(({ severity, rule, path, line }) => `${severity} ${rule} ${path}:${line}`);
}

/** A manifest as an entry of a layout. Its body starts on line 2. */
export function manifest(...lines) {
  return { '.agent-release.yaml': ['schema: repo-instructions/v1', ...lines, ''].join('\n') };
}

/** Text of exactly `bytes` bytes, in lines of 64. No two texts with different labels share a line. */
export function filler(bytes, label = 'rule') {
  const row = (index) => `${label} ${index} `.padEnd(63, 'x');
  const text = Array.from({ length: Math.ceil(bytes / 64) }, (_, index) => row(index)).join('\n');
  return `${text.slice(0, bytes - 1)}\n`;
}
