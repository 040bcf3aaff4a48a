import { MANIFEST_SCHEMA } from '../../manifest/names.js';
import { printable } from '../../text/printable.js';
import { listOf } from '../../text/words.js';
import type { ReleaseClass } from '../store/formats.js';
import type { FoundClient } from './discover.js';

export interface DraftFacts {
  clients: readonly FoundClient[];
  classes: readonly ReleaseClass[];
  /** Classes that are written as comments, each with the reason. */
  leftOut: readonly (ReleaseClass & { why: string })[];
  owners: readonly string[];
  /** Files with an import that a client drops in one of the classes. */
  droppers: readonly string[];
  /** The clients that receive no instructions in any class. */
  unbriefed: readonly string[];
}

const SOURCES_SHOWN = 8;

/** JSON is YAML, and leaves no doubt about any character. */
function value(data: unknown): string {
  if (Array.isArray(data)) return `[${data.map(value).join(', ')}]`;
  return JSON.stringify(data).replace(
    /[\u007F-\u00A0\u2028\u2029\uFEFF]/g,
    (odd) => `\\u${odd.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function classLines({ id, cwd, target_path }: ReleaseClass): string[] {
  const name =
    /^[a-z][\w-]*-\w+$/.test(id) || (/^[a-z]+$/.test(id) && !/^(?:true|false|null)$/.test(id)) ? id : value(id);
  return [`- id: ${name}`, `  cwd: ${value(cwd)}`, ...(target_path ? [`  target_path: ${value(target_path)}`] : [])];
}

function clientLines({ loader, version, settings, sources, bridges }: FoundClient): string[] {
  const pin =
    loader.versions.length > 0
      ? `  version: ${value(version)}`
      : '  support: predicted # it cannot be run here, so only gate one covers it';
  return [
    `${loader.id.replaceAll('-', '_')}:`,
    pin,
    ...(bridges.length > 0 ? ['  imports:'] : []),
    ...bridges.map(({ from, to, bridge }) => `    - { from: ${value(from)}, to: ${value(to)}, bridge: ${bridge} }`),
    ...(sources.length > 0 && sources.length <= SOURCES_SHOWN ? [`  # sources: ${value(sources)}`] : []),
    ...(settings.length > 0 ? ['  # settings:'] : []),
    ...settings.map((setting) => `  #   ${setting.name}: ${value(setting.value)}`),
  ];
}

function indent(lines: readonly string[], prefix = '  '): string {
  return lines.map((line) => prefix + line).join('\n');
}

function droppersText(paths: readonly string[]): string {
  if (paths.length === 0) return '';
  return `
# A launch in one of the classes above loses an import of these files; "briefed check" says how to mend that.
# Until then it is a warning. Delete this to make it an error.
check:
  overrides:
    - { paths: ${value(paths)}, rules: { import-dropped: warning } }
`;
}

export function manifestText({ clients, classes, leftOut, owners, droppers, unbriefed }: DraftFacts): string {
  const unused = leftOut.flatMap((one) => [`Left out: ${printable(one.why)}`, ...classLines(one)]);
  const titles = listOf(clients.map(({ loader }) => loader.title));
  return `# What this repository releases to its coding agents. docs/reference/manifest.md in the briefed package lists every key.
schema: ${MANIFEST_SCHEMA}

repository:
  trust_root_markers: [".git"]
  owners: ${value(owners)} # who may approve a release

# Where agents are launched, and a file that they then read. Every client is run in every class.
execution_classes:
${[indent(classes.flatMap(classLines)), indent(unused, '  # ')].filter(Boolean).join('\n')}

# Pin the versions of ${titles} that your team runs. Digests are recorded in the lock file.
# With "sources", loading any other file is an error. The "settings" shown are those in force.
# No client reads them from here: change them in the client's own settings file.
clients:
${indent(clients.flatMap(clientLines))}
${droppersText(droppers)}
# What the instructions rely on. Gate one checks that each exists, and runs nothing.
# declared_references:
#   paths: ["scripts/verify.sh"]
#   commands:
#     - { id: verify, cwd: ".", argv: ["npm", "test"] }

# Values that must be stated in their source, and must not conflict in any scope.
# typed_contracts:
#   - { key: verify_command, scope: "**", value: ["npm", "test"], source: "AGENTS.md" }

# How often each case runs. One run shows what is loaded; a rate of compliance needs many.
trials: 1

# A promotion goes through these in order. The last one moves the last-known-good pointer.
stages:
  - id: fixture

# What a release does NOT show. Every output repeats these. Delete a line to require it.
policy:
  waive:
    compliance: "no live language model is configured"
    task_outcome: "no live language model is configured"
    enforcement: "only declared controls are probed"
    approvals: "no owner has to approve yet"
${unbriefed.length > 0 ? `    delivery: { clients: ${value(unbriefed)}, reason: "no instruction file reaches it yet" }\n` : ''}`;
}
