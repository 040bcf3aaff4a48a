import type { Reason } from '../../briefing/reasons.js';
import { sayReason, sayRemedy } from '../../diagnosis/reasons.js';
import { spanOf } from '../../diagnosis/source-text.js';
import { isInside } from '../../tree/paths.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import {
  arrivesIn,
  findImports,
  groundsOfImport,
  type ImportSighting,
  inLaunch,
  severityIn,
  showDirectory,
  textOwner,
} from '../sightings.js';

const REASONS: readonly Reason[] = [
  'import-outside',
  'link-outside',
  'link-not-followed',
  'git-ignored',
  'import-unsupported',
];

export const importDroppedRule: Rule<'import-dropped'> = {
  id: 'import-dropped',
  severity: 'error',
  summary: "An import of a file outside the client's boundary",
  explanation: `A client imports only from inside a boundary. For Claude Code that is the launch directory, until the user approves outside imports. So a root \`CLAUDE.md\` that holds \`@AGENTS.md\` works from the root and brings in nothing from a subdirectory.

It is an error in a declared launch directory, a warning in one that has instructions of its own, and a note in any other. An import from outside the repository is a warning at most, since each user can approve it.

Start the client at the root, or use a symbolic link in place of the import. Each user can approve such imports, but no file in the repository can. The manifest's \`external_imports_approved\` only assumes that everyone has, which \`assumed-setting\` then reports.`,

  *check(context) {
    const { view } = context.workspace;
    for (const sighting of findImports(context, ({ outcome }) => REASONS.includes(outcome))) {
      if (view.isFile(sighting.to) && !arrivesIn(context, sighting.launch, sighting.to))
        yield describe(context, sighting);
    }
  },
};

function describe(context: RuleContext, sighting: ImportSighting): Fault<'import-dropped'> {
  const { launch, edge, from, to } = sighting;
  const { view, root } = context.workspace;
  const path = textOwner(context, from);
  const isByLaunch = edge.outcome === 'import-outside' && isInside(root, view.realPath(to));
  const isProse = /\.(?:md|mdc|txt)$/i.test(to);
  const data = groundsOfImport(sighting);
  const where = isByLaunch ? ` in ${showDirectory(context, launch.cwd)}` : '';
  return {
    ...inLaunch(launch),
    ...spanOf(context.workspace, path, edge.line, `@${edge.written}`),
    ...(isByLaunch ? { severity: severityIn(launch) } : { severity: isProse ? 'warning' : 'note', cwd: undefined }),
    path,
    line: edge.line,
    subject: edge.written,
    data,
    message: (who) => `${edge.to} does not reach ${who}${where}: ${sayReason(data)}.`,
    remedy: () => sayRemedy(data, launch.briefing),
  };
}
