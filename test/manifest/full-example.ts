/** Uses every field of a release manifest, with the placeholders of a template left in. */
export const FULL_EXAMPLE = `schema: repo-instructions/v1
release_id: ri-spring
repository:
  commit: "<git-sha>"
  trust_root_markers: [".git"]
  owners: ["@tooling", "@billing"]
bundle:
  candidate_sha256: "<candidate-digest>"
  last_known_good:
    release_id: ri-winter
    bundle_sha256: "<bundle-digest>"
    behavior_baseline_sha256: "<baseline-digest>"
execution_classes:
  - { id: top, root: ".", cwd: ".", target_path: README.md }
  - id: billing
    cwd: ./apps/billing/
    target_path: apps/billing/main.ts
clients:
  codex:
    version: "0.147.0"
    support: qualified
    binary_sha256: "<codex-digest>"
    requested_model: "<model-id>"
    settings: { project_root_markers: [.git], project_doc_fallback_filenames: [], project_doc_max_bytes: 32768 }
    sources: [AGENTS.md]
  claude_code:
    version: "2.1.226"
    settings: { claude_md_excludes: [], authoring_line_target: 200, import_max_hops: 4 }
    sources:
      - CLAUDE.md
      - ".claude/rules/**/*.md"
    imports:
      - { from: CLAUDE.md, to: AGENTS.md, bridge: at-import }
  copilot_cli:
    version: "1.0.78"
    settings: { custom_instructions_dir: [] }
  gemini_cli:
    version: "0.54.4"
    settings: { context.fileName: [GEMINI.md], discovery_boundary: [.git], import_max_depth: 5 }
declared_references:
  paths: [apps/billing/package.json]
  commands:
    - { id: verify, cwd: apps/billing, argv: [npm, run, verify] }
  globs:
    - "apps/**/*.ts"
    - { pattern: "*.md", matches: [README.md], misses: [docs/a.md] }
typed_contracts:
  - { key: verify_command, scope: "apps/billing/**", value: [npm, run, verify], source: apps/billing/AGENTS.md, conflict: error }
canaries: [root-rule, payments-nested-rule, lazy-path-rule, claude-agents-bridge, typed-conflict, critical-command, truncation-tail]
`;
