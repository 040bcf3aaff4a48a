import type { Ledger } from '../../briefing/ledger.js';
import { perText } from '../../memo.js';
import { isRecord, type Parsed, parseData, stringsOf } from '../../text/structured.js';
import { child, dirname, isInside, resolve } from '../../tree/paths.js';
import { findMisfit } from '../model/field-types.js';
import { resolveWithHome } from '../model/imports.js';
import { isUsableUnchecked, readText } from '../model/parts.js';
import type { FlavourContext, Instruction } from './flavour.js';

/** How one client treats a settings file. */
export interface ConfigRules {
  /** For a project's file in Kilo: it may name no variable, and no file outside this directory. */
  confinedTo?: string;
  /** Whether a file that cannot be used stops the client. Otherwise it is passed over. */
  isFatal: boolean;
  isOwn: boolean;
}

/** A `{env:NAME}` or `{file:path}` in a text. */
export interface Placeholder {
  kind: string;
  argument: string;
  text: string;
  index: number;
}

const parseCached = perText((text) => parseData(text, 'json5ish'));

/** The placeholders of a text, but for those on a line that starts with `//`. */
export function findPlaceholders(text: string): Placeholder[] {
  if (!text.includes('{env:') && !text.includes('{file:')) return [];
  return [...text.matchAll(/^[^\S\n]*\/\/.*|\{(env|file):([^}]{1,4096})\}/gm)].flatMap(
    ({ 0: found, 1: kind, 2: argument = '', index }) => (kind ? [{ kind, argument, text: found, index }] : []),
  );
}

/** Kilo's test of a boundary. It also turns away a name at the top that merely starts with two dots. */
export function isConfined(boundary: string, realPath: string): boolean {
  return isInside(boundary, realPath) && !realPath.startsWith(child(boundary, '..'));
}

/** The `instructions` of one settings file. Null when it sets none. */
export function readConfig(
  launch: FlavourContext,
  path: string,
  rules: ConfigRules,
  ledger: Ledger,
): Instruction[] | null {
  const { view } = launch;
  const { kind } = view.resolve(path);
  if (kind === 'missing') return null;
  if (isUsableUnchecked(view, path, ledger.fork()))
    return parseConfig(launch, readText(view, path), path, rules, ledger);
  ledger.problem(path, 'unreadable', 'it cannot be read as a file');
  ledger.fail('client-fails', { cause: path });
  return null;
}

/** `origin` is the path of the text's file, or `environment`. */
export function parseConfig(
  launch: FlavourContext,
  text: string,
  origin: string,
  rules: ConfigRules,
  ledger: Ledger,
): Instruction[] | null {
  if (text === '') return null;
  const isFile = origin.startsWith('/');
  const parsed = fillAndParse(launch, text, isFile ? dirname(origin) : launch.cwd, rules);
  const { normalize = (same) => same, settingTypes } = launch.flavour;
  const values = parsed.ok && isRecord(parsed.value) ? normalize(parsed.value) : null;
  const misfit = values ? findMisfit(values, settingTypes) : 'it does not hold an object';
  if (values && misfit === null) {
    if (isFile) launch.layers.push({ origin, values });
    if (values.instructions === undefined) return null;
    return stringsOf(values.instructions).map((pattern) => ({ pattern, origin, isOwn: rules.isOwn }));
  }

  const fault = parsed.ok ? { detail: String(misfit), line: null } : { detail: parsed.message, line: parsed.line };
  if (isFile) ledger.problems.push({ path: origin, kind: 'invalid', ...fault });
  if (rules.isFatal) ledger.fail('client-fails', isFile ? { cause: origin } : {});
  return null;
}

function fillAndParse(launch: FlavourContext, text: string, dir: string, { confinedTo }: ConfigRules): Parsed {
  const { view, env, home } = launch;
  const refuse = (message: string): Parsed => ({ ok: false, message, line: null });
  let filled = '';
  let cursor = 0;
  for (const { kind, argument, text: found, index } of findPlaceholders(text)) {
    let value = found;
    // Kilo drops an MCP server whose headers hold a placeholder, and keeps the rest of the file.
    if (
      confinedTo &&
      /"headers"\s*:\s*\{(?:\s|[:,]|"[^"]*")*"[^"]*$/.test(text.slice(Math.max(0, index - 2048), index))
    ) {
      value = '';
    } else if (kind === 'env') {
      if (confinedTo) return refuse(`a project's settings may not name a variable, as ${found} does`);
      value = (argument === 'HOME' ? home : Object.hasOwn(env, argument) ? env[argument] : '') ?? '';
    } else {
      const path = resolveWithHome(launch, dir, argument);
      if (confinedTo && !isConfined(confinedTo, view.realPath(path)))
        return refuse(`${found} lies outside the project`);
      // Without the home directory in view, a file in it is taken to exist.
      if (!view.isFile(path) && (home || !argument.startsWith('~/'))) return refuse(`${found} names no file`);
      value = JSON.stringify(readText(view, path).trim()).slice(1, -1);
    }
    filled += text.slice(cursor, index) + value;
    cursor = index + found.length;
  }
  return parseCached(filled + text.slice(cursor));
}

/**
 * The settings that both clients read before the project's. Among the files in the user's folder, a later list
 * replaces an earlier one. Everywhere else lists add up. `isFatal` is for the one file that a variable names.
 */
export function readUserConfig(
  launch: FlavourContext,
  names: readonly string[],
  extraFile: string | undefined,
  isFatal: boolean,
  ledger: Ledger,
): Instruction[] {
  const { userDir, declared, cwd } = launch;
  const read = (path: string, stops: boolean) => readConfig(launch, path, { isFatal: stops, isOwn: true }, ledger);
  const lists = userDir ? names.map((name) => read(child(userDir, name), true)) : [];
  const fromManifest = stringsOf(declared.instructions).map((pattern) => ({
    pattern,
    isOwn: true,
    origin: 'manifest',
  }));
  const own = declared.instructions === undefined ? lists.findLast((list) => list !== null) : fromManifest;
  return [...(own ?? []), ...((extraFile ? read(resolve(cwd, extraFile), isFatal) : null) ?? [])];
}

/** The entries named `names` in each of `dirs`, in that order. A loop of links among them stops the client. */
export function findEntries(
  { view }: FlavourContext,
  dirs: readonly string[],
  names: readonly string[],
  ledger: Ledger,
) {
  const paths = dirs.flatMap((dir) => names.map((name) => child(dir, name)));
  const loop = paths.find((path) => view.resolve(path).kind === 'loop');
  if (loop) ledger.fail('client-fails', { cause: loop });
  return paths.filter((path) => view.exists(path));
}
