import { readDocument } from '../../diagnosis/source-text.js';
import { states, wordsOf } from '../../manifest/stated.js';
import type { Manifest } from '../../manifest/types.js';
import { findMatches } from '../../project/rule-scopes.js';
import { isTameGlob } from '../../text/globs.js';
import { shellWord } from '../../text/shell.js';
import { child, resolve } from '../../tree/paths.js';
import { atKey } from '../manifest-faults.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { locate } from '../sightings.js';
import { findCommandFault } from '../stale/declared-command.js';

export const declaredReferenceRule: Rule<'declared-reference'> = {
  id: 'declared-reference',
  severity: 'error',
  summary: 'A path, command, glob, typed value or digest in the manifest that does not hold',

  *check(context) {
    const { manifest } = context;
    if (!manifest) return;
    for (const { line, message } of manifest.placeholders) {
      yield {
        ...atKey(context),
        line,
        subject: message,
        message: `${message.split('; ')[0]}.`,
        remedy: 'Write the real value, or delete the key.',
      };
    }
    for (const { keys, message, remedy, isCertain } of context.falseClaims) {
      yield {
        ...atKey(context, ...keys),
        severity: isCertain ? 'error' : 'warning',
        atWorst: 'error',
        subject: keys.join('.'),
        message: asSentence(message),
        remedy: asSentence(remedy),
      };
    }
    yield* checkReferences(context, manifest);
    yield* checkClasses(context, manifest);
    yield* checkValues(context, manifest);
  },
};

/** A key of the manifest keeps its case. */
function asSentence(text: string): string {
  return `${text.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase())}.`;
}

const UPDATE = 'Restore it, or update the manifest and the instructions that rely on it.';

function* checkReferences(
  context: RuleContext,
  { declared_references: declared }: Manifest,
): Generator<Fault<'declared-reference'>> {
  const { workspace } = context;
  const { view, root } = workspace;
  const at = (...keys: (string | number)[]) => ({ ...atKey(context, 'declared_references', ...keys), remedy: UPDATE });
  for (const [index, path] of declared.paths.entries()) {
    if (!view.exists(resolve(root, path)))
      yield { ...at('paths', index), subject: path, message: `The declared path ${path} does not exist.` };
  }
  for (const [index, { id, cwd, argv }] of declared.commands.entries()) {
    const dir = resolve(root, cwd);
    const cause = view.isDir(dir) ? findCommandFault(workspace, dir, argv) : `its directory ${cwd} does not exist`;
    if (cause === null) continue;
    const message = `The command ${id} (${argv.map(shellWord).join(' ')}) cannot run: ${cause}${cause.endsWith('?') ? '' : '.'}`;
    yield { ...at('commands', index, view.isDir(dir) ? 'argv' : 'cwd'), subject: `command ${id}`, message };
  }
  for (const [index, { pattern }] of declared.globs.entries()) {
    if (
      !isTameGlob(pattern) ||
      [pattern, `${pattern}/**`].some((one) => findMatches(workspace, root, one, 1).length > 0)
    )
      continue;
    yield { ...at('globs', index), subject: pattern, message: `The declared glob ${pattern} matches no file.` };
  }
}

function* checkClasses(context: RuleContext, manifest: Manifest): Generator<Fault<'declared-reference'>> {
  const { view, root } = context.workspace;
  for (const [index, { id, root: top, cwd, target_path }] of manifest.execution_classes.entries()) {
    const at = (key: string) => ({
      ...atKey(context, 'execution_classes', index, key),
      subject: `${id} ${key}`,
      remedy: UPDATE,
    });
    if (!view.isDir(resolve(root, cwd)))
      yield { ...at('cwd'), message: `Class ${id} launches in ${cwd}, which is not a directory.` };
    else if (target_path !== undefined && !view.exists(resolve(root, target_path))) {
      yield { ...at('target_path'), message: `Class ${id} reads ${target_path}, which does not exist.` };
    }
    for (const { client, briefing, standing } of context.launches) {
      const found = briefing.project_root;
      if (standing !== 'declared' || briefing.cwd !== cwd || found === null || found === top) continue;
      if (!view.exists(child(locate(context, found), '.git'))) continue;
      yield {
        ...at('root'),
        client: client.loader.id,
        message: (who) => `Class ${id} declares the root ${top}, but for ${who} it is ${found}, which holds a .git.`,
        remedy: 'Declare that root, or remove the marker.',
      };
    }
  }
}

function* checkValues(context: RuleContext, manifest: Manifest): Generator<Fault<'declared-reference'>> {
  const { workspace } = context;
  for (const [index, { key, value, source }] of manifest.typed_contracts.entries()) {
    const path = resolve(workspace.root, source);
    const at = (field: string) => ({ ...atKey(context, 'typed_contracts', index, field), subject: `${key} ${source}` });
    if (!workspace.view.isFile(path)) {
      yield { ...at('source'), message: `The source of ${key}, ${source}, does not exist.`, remedy: UPDATE };
    } else if (typeof value !== 'boolean' && !states(readDocument(workspace, path), wordsOf(value))) {
      const message = `${key} is "${wordsOf(value)}", but ${source} does not say so.`;
      yield { ...at('value'), message, remedy: `State the value in ${source}, or correct it here.` };
    }
  }
}
