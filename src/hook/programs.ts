// What one program would do to files and hosts, by the roles of its arguments.
import { basename } from '../tree/paths.js';
import { type CommandLine, textsOf } from './arguments.js';
import { findSpelled } from './inline-code.js';
import { type Access, ANY_NAME, hostOf, hostsIn, type Intent, patchedFiles, UNKNOWN } from './intent.js';
import { listFiles } from './listing.js';
import { expandGlob, locate, type Output, type Surroundings } from './shell-words.js';

/** The source text that an interpreter is given. */
export function codeOf(call: CommandLine, stdin: Output): string {
  const given = textsOf(call, 'code');
  const readsInput = call.entry.input === 'code' && given.length === 0 && (call.inner[0] ?? '-') === '-';
  return (readsInput ? stdin() : given).join('\n');
}

export function programIntents(call: CommandLine, stdin: Output, around: Surroundings): Intent[] {
  const { view, home } = around;
  const of = (...roles: Parameters<typeof textsOf>[1][]) => textsOf(call, ...roles);
  const as = (kind: Access, written: readonly string[]): Intent[] =>
    written.flatMap((one) => (one === '' || one === '-' ? [] : locate(one, around).map((path) => ({ kind, path }))));
  const exists = (word: string) => locate(word, around).some((path) => view.exists(path));
  // A word with neither a dot nor a slash is a path only if there is such a file.
  const pathsAmong = (words: readonly string[]) =>
    words
      .map((word) => word.replace(/^~(?=\/)/, home))
      .flatMap((word) =>
        /[./]/.test(word)
          ? [word, ...(/^[\w./*-]+$/.test(word) ? expandGlob(word, around) : [])]
          : exists(word)
            ? [word]
            : [],
      );

  const code = codeOf(call, stdin);
  const spelled = findSpelled(code);
  const urls = of('host');
  const pathspecs = of('pathspec').filter((one) => !one.includes(UNKNOWN) || call.options.has('--'));
  const patterns = pathspecs.filter((one) => /[*?[]/.test(one));
  const patch = call.entry.input === 'patch' ? [...of('data'), ...stdin()].join('\n') : '';
  const downloads = urls.flatMap((url) => /[^/]\/([^/?#]+)(?:[?#].*)?$/.exec(url.replace('://', ''))?.[1] ?? []);
  const hosts = [
    ...[...of('any', 'name', 'remote'), code].flatMap(hostsIn),
    ...urls.flatMap(hostsOfOperand),
    ...of('copy').flatMap((word) => (word.includes('://') ? hostsIn(word) : hostBefore(word))),
    ...of('remote', 'any', 'name').flatMap((word) => (/^[\w.-]+@[\w.-]+\.[a-z]+:/.test(word) ? hostBefore(word) : [])),
    ...of('remote').flatMap((word) => (word.includes('@') ? hostBefore(word) : [])),
  ];
  return [
    ...hosts.map((host): Intent => ({ kind: 'connect', host })),
    ...as('read', [
      ...of('read', 'program'),
      ...of('revision').map((word) => word.replace(/^.*:/s, '')),
      ...of('upload').flatMap((word) => /^(?:[\w-]*=?@|[\w-]+=<)([^;]+)/.exec(word)?.[1] ?? []),
      ...urls.flatMap((url) => /^file:\/\/(.*)/.exec(url)?.[1] ?? []),
      ...pathsAmong([...of('name').flatMap(partsOf), ...spelled.read]),
    ]),
    ...as('write', [
      ...of('write'),
      ...of('sed').flatMap((script) => /(?:^|[;{/\d$]|\/[gpI]+)\s*w +([^\s;]+)$/m.exec(script)?.[1] ?? []),
      ...patchedFiles(patch),
      ...(call.entry.fills ? [ANY_NAME, ...downloads] : []),
    ]),
    ...as('erase', [
      ...of('erase'),
      ...pathspecs.filter((one) => call.options.has('--') || call.verbs[0] !== 'checkout' || exists(one)),
      ...(patterns.length > 0 ? listFiles([], patterns, around) : []),
    ]),
    ...copyIntents(call, around, as),
    ...as('touch', pathsAmong([...of('any').flatMap(partsOf), ...spelled.paths])),
  ];
}

/** `--output=x`, `-ox`, `@x` and `x:/mount` name a file too. */
function partsOf(word: string): string[] {
  if (/^\w+:\/\//.test(word)) return [];
  const parts = /\s/.test(word) ? [] : word.replace(/^-[a-z](?![^=]*=)/i, '').split(/[=:,@]/);
  return [...new Set([word, ...parts])].filter((part) => part !== '' && !part.startsWith('-'));
}

function hostsOfOperand(word: string): string[] {
  if (word.includes('://')) return hostsIn(word);
  // A port, a count, or one of the switches and record types that `dig` takes.
  return /^(?:\d{1,5}(?:[.-]\d+)?|-|\+.*|[A-Z]+)$/.test(word) ? [] : [hostOf(word.split('/')[0] ?? '')];
}

/** The host of `user@host:path`. */
function hostBefore(word: string): string[] {
  return /^((?:[\w.-]+@)?[\w.-]+):(?!\/\/)/.exec(word)?.slice(1).map(hostOf) ?? [];
}

function copyIntents(
  call: CommandLine,
  around: Surroundings,
  as: (kind: Access, paths: string[]) => Intent[],
): Intent[] {
  const sources = textsOf(call, 'copy', 'move');
  if (sources.length === 0) return [];
  const target = textsOf(call, 'target')[0] ?? (sources.length > 1 ? (sources.pop() as string) : '.');
  const intoFolder = target.endsWith('/') || locate(target, around).some((path) => around.view.isDir(path));
  const written = intoFolder ? sources.map((source) => `${target}/${basename(source.replace(/\/$/, '/.'))}`) : [target];
  // A link, hard or soft, is a second name through which the source can be written.
  return [...as('read', sources), ...as('erase', call.entry.operands === 'move' ? [...sources, ...written] : written)];
}
