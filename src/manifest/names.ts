/** At the root of the repository. */
export const MANIFEST_FILE = '.agent-release.yaml';
export const MANIFEST_SCHEMA = 'repo-instructions/v1';
export const MAX_MANIFEST_BYTES: number = 256 * 1024;

/** The one setting that steers no loader. Any client may have it. */
export const LINE_TARGET_SETTING = 'authoring_line_target';
