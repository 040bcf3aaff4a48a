# What this repository releases to its coding agents. docs/reference/manifest.md lists every key.
schema: repo-instructions/v1

execution_classes:
  - id: repo-root
    cwd: "."
    target_path: "src/index.ts"

clients:
  codex:
    version: "0.177.3"
    sources: ["AGENTS.md"]
  claude_code:
    version: "2.1.358"
    sources: ["CLAUDE.md"]
    imports:
      - { from: "CLAUDE.md", to: "AGENTS.md", bridge: at-import }

declared_references:
  paths: ["docs/internals/architecture.md", "src/text/vendor.ts"]
  commands:
    - { id: test, cwd: ".", argv: ["npm", "test"] }
    - { id: generate, cwd: ".", argv: ["npm", "run", "generate"] }

typed_contracts:
  - { key: verify_command, scope: "**", value: ["npm", "test"], source: "AGENTS.md" }

trials: 1
stages:
  - id: fixture

policy:
  waive:
    compliance: "no live model is configured"
    task_outcome: "no live model is configured"
    enforcement: "no control is declared"
    approvals: "no owner has to approve"
