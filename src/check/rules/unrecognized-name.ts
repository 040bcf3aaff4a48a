import { LOADERS } from '../../clients/loaders.js';
import { governedDirectory, NAME_STEMS, RULE_FOLDERS } from '../../clients/names.js';
import { chooseClient } from '../../clients/select.js';
import { predict } from '../../predict/predict.js';
import { escapeRegExp } from '../../text/globs.js';
import { basename, isInside } from '../../tree/paths.js';
import { isForAnyProject } from '../documents.js';
import type { Rule, RuleContext } from '../rule.js';
import { findSources, isAtHome, show } from '../sightings.js';

/** The first that fits says what was meant. */
const REMEDIES: readonly [name: RegExp, remedy: string][] = [
  ...RULE_FOLDERS.map(({ folder, ending = '.md' }): [RegExp, string] =>
    ending.lastIndexOf('.') > 0
      ? [
          new RegExp(`/${escapeRegExp(folder)}/|${escapeRegExp(ending)}$`),
          `Keep it in ${folder}/, with a name that ends in ${ending}.`,
        ]
      : [
          new RegExp(`/${escapeRegExp(folder)}/`),
          `Give it the extension ${ending}, in a place that the client searches.`,
        ],
  ),
  [/\/\.\w+\/rule\//, 'Rename its folder to rules.'],
  [/copilot.?instruction[^/]*$/i, 'Move it to .github/copilot-instructions.md.'],
  [/\/\.cursor[^/]*$/, 'Move it into .cursor/rules/, as an .mdc file.'],
  [/\/claude.(?:local|override)\.md$/i, 'Name it CLAUDE.local.md, or import it.'],
  [/\/agents?.(?:local|override)\.md$/i, 'Import it, or name it AGENTS.override.md if it should replace AGENTS.md.'],
  // The letters after the first may be swapped, as in AGNETS.md.
  ...NAME_STEMS.map((stem): [RegExp, string] => [
    new RegExp(`/\\.?${stem[0]}[${stem}]{3}[^/]*$`, 'i'),
    `Name it ${stem}.md, in the directory that it is about.`,
  ]),
];

/** An editor can be set to read other folders, or be opened on a subdirectory. */
const MAY_BE_READ =
  /^(?!\.github\/).*\/.*\.instructions\.md$|\/\.(?:windsurfrules|cursorrules|clinerules|cline\/rules\/.*\.md)$/;

export const unrecognizedNameRule: Rule = {
  id: 'unrecognized-name',
  severity: 'warning',
  summary: 'A name or place that only looks like that of an instruction file',
  quotesNothing: true,

  *check(context) {
    const settled = new Set<string>();
    for (const sighting of findSources(context, ({ status }) => status === 'skipped')) {
      const isAboutName = ['name-not-read', 'place-not-searched'].includes(sighting.source.reason);
      if (!isAboutName && isAtHome(context, sighting)) settled.add(sighting.path);
    }
    for (const path of context.files) {
      if (settled.has(path) || context.reach.byAny(path) || !context.workspace.view.isFile(path)) continue;
      if (/^readme\./i.test(basename(path)) || isReadByItsClient(context, path)) continue;
      const isMentioned = context.documents.some((one) => one.path !== path && isPointedAt(context, one, path));
      yield {
        severity: isMentioned || MAY_BE_READ.test(show(context, path)) ? 'note' : 'warning',
        path,
        line: 1,
        subject: '',
        message: `No client in use loads ${show(context, path)}: none reads that name in that place.`,
        remedy:
          REMEDIES.find(([name]) => name.test(path))?.[1] ?? 'Rename it, or import it from a file that is loaded.',
      };
    }
  },
};

/** `GEMINI.md` is a good name even when only Codex is asked about. */
function isReadByItsClient({ workspace }: RuleContext, path: string): boolean {
  const cwd = governedDirectory(path, workspace.root);
  const own = path.slice(cwd.length + 1).toLowerCase();
  const owners = LOADERS.filter(({ markers }) => markers.some((marker) => isInside(marker.toLowerCase(), own)));
  return owners.some((loader) =>
    predict(workspace, chooseClient(loader), { cwd }, { account: [path] }).sources.some(
      (source) => path.endsWith(`/${source.path}`) && !['name-not-read', 'place-not-searched'].includes(source.reason),
    ),
  );
}

function isPointedAt(context: RuleContext, document: RuleContext['documents'][number], path: string): boolean {
  return document.text.includes(basename(path)) && (isForAnyProject(document) || context.reach.byAny(document.path));
}
