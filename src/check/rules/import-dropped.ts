import type { Reason } from '../../briefing/reasons.js';
import { spanOf } from '../../diagnosis/source-text.js';
import { isInside } from '../../tree/paths.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import {
  arrivesIn,
  findImports,
  type ImportSighting,
  inLaunch,
  severityIn,
  showDirectory,
  textOwner,
} from '../sightings.js';

const CAUSES: Partial<Record<Reason, string>> = {
  'import-outside': 'it lies outside the directory that imports may come from',
  'link-outside': 'it is a link that leads out of the project',
  'link-not-followed': 'it is a link',
  'git-ignored': 'git ignores it',
  'import-unsupported': 'this kind of file or path is not imported',
};

export const importDroppedRule: Rule = {
  id: 'import-dropped',
  severity: 'error',
  summary: "An import of a file outside the client's boundary",
  explanation: `A client imports only from inside a boundary. For Claude Code that is the launch directory, until the user approves outside imports. So a root \`CLAUDE.md\` that holds \`@AGENTS.md\` works from the root and brings in nothing from a subdirectory.

It is an error in a declared launch directory, a warning in one that has instructions of its own, and a note in any other. An import from outside the repository is a warning at most, since each user can approve it.

Start the client at the root, or use a symbolic link in place of the import. Each user can approve such imports, but no file in the repository can. The manifest's \`external_imports_approved\` only assumes that everyone has, which \`assumed-setting\` then reports.`,

  *check(context) {
    const { view } = context.workspace;
    for (const sighting of findImports(context, ({ outcome }) => outcome in CAUSES)) {
      if (view.isFile(sighting.to) && !arrivesIn(context, sighting.launch, sighting.to))
        yield describe(context, sighting);
    }
  },
};

function describe(context: RuleContext, { launch, edge, from, to }: ImportSighting): Fault {
  const { view, root } = context.workspace;
  const path = textOwner(context, from);
  const isByLaunch = edge.outcome === 'import-outside' && isInside(root, view.realPath(to));
  const isProse = /\.(?:md|mdc|txt)$/i.test(to);
  const setting = launch.briefing.sources.find((source) => source.path === edge.to)?.setting;
  return {
    ...inLaunch(launch),
    ...spanOf(context.workspace, path, edge.line, `@${edge.written}`),
    ...(isByLaunch ? { severity: severityIn(launch) } : { severity: isProse ? 'warning' : 'note', cwd: undefined }),
    path,
    line: edge.line,
    subject: edge.written,
    message: (who) =>
      isByLaunch
        ? `${edge.to} does not reach ${who} in ${showDirectory(context, launch.cwd)}: imports from outside the launch directory are dropped${setting ? ` until the user approves them (${setting})` : ''}.`
        : `${edge.to} does not reach ${who}: ${CAUSES[edge.outcome]}.`,
    remedy: isByLaunch
      ? `Start in a directory that holds ${edge.to}, or use a symbolic link to it in place of the import.`
      : 'Keep the text in a tracked Markdown file in the repository, and import that by a relative path.',
  };
}
