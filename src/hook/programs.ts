// What common programs do with their arguments. A program that is not named here may write any path it is given.

import { basename } from '../tree/paths.js';
import { hostOf, hostsIn, type Intent, patchedFiles, UNKNOWN } from './intent.js';
import { isLauncher, isShell } from './launchers.js';
import { locate, type Surroundings } from './shell-words.js';

const names = (list: string) => new Set(list.split(' '));

/** These programs' arguments are text, or files whose content they do not show. */
const INERT = names(
  'echo printf test [ true false : ls stat du df tree basename dirname realpath readlink which type pwd sleep date export unset set exit return local declare',
);
const READERS = names(
  'cat head tail less more grep egrep fgrep rg wc diff cmp file od strings cut tr nl tac column jq md5sum sha1sum sha256sum shasum base64 source .',
);
const WRITERS = names('tee touch truncate mkdir mkfifo');
const ERASERS = names('rm rmdir unlink shred chmod chown chgrp');
const COPIERS = names('cp install rsync scp ln mv');
const INTERPRETER = /^(?:python[\d.]*|node|deno|bun|ruby|perl|php|[gm]?awk)$/;
const GIT_READERS = names('status log diff show blame grep ls-files ls-tree cat-file rev-parse add commit branch tag');
const GIT_ERASERS = names('rm mv checkout restore clean');
const NETWORK_PROGRAMS = names('curl wget ssh sftp nc ncat netcat telnet ftp ping dig nslookup');

/** The options of network programs whose value is not a host. */
const VALUE_OPTION =
  /^(?:-[a-zA-Z]*[HdoXuAeFTbcmwKOP]|-[ilp]|--(?:header|data.*|json|output.*|request|user.*|form|upload-file|cookie.*|max-time|retry|cacert|config|write-out|connect-timeout))$/;

export function programIntents(program: string, args: string[], fed: string[], around: Surroundings): Intent[] {
  if (INERT.has(program) || isLauncher(program)) return [];
  const as = (kind: 'read' | 'write' | 'erase' | 'touch', written: readonly string[], from = around): Intent[] =>
    written.filter(Boolean).flatMap((one) => locate(one, from).map((path) => ({ kind, path })));
  const operands = args.filter((arg) => !arg.startsWith('-'));
  // `--output=x`, `of=x`, `-ox` and `@x` name a file too.
  const named = args.flatMap((arg) => [arg, ...(/^(?:[\w-]+=@?|-[a-zA-Z]|@)(.+)/s.exec(arg)?.slice(1) ?? [])]);
  const hasFlag = (flag: RegExp) => args.some((arg) => flag.test(arg));

  if (READERS.has(program)) return as('read', named);
  if (WRITERS.has(program)) return as('write', operands);
  if (ERASERS.has(program)) return as('erase', operands);
  if (program === 'apply_patch') return as('write', patchedFiles([...args, ...fed].join('\n')));
  if (program === 'dd') return args.flatMap((arg) => as(arg.startsWith('of=') ? 'write' : 'read', [arg.slice(3)]));
  if (program === 'sed' || program === 'sort' || program === 'yq') {
    const writes = hasFlag(program === 'sort' ? /^(?:-\w*o|--output)/ : /^(?:-\w*i|--in-?place)/);
    return [...as('read', named), ...(writes ? [...as('touch', named), ...as('write', operands.slice(-1))] : [])];
  }

  const connections = hostsOf(program, args, operands).map((host): Intent => ({ kind: 'connect', host }));
  if (COPIERS.has(program)) {
    const flag = args.findIndex((arg) => arg === '-t' || arg === '--target-directory');
    const target =
      args.find((arg) => arg.startsWith('--target-directory='))?.split('=')[1] ??
      (flag >= 0 ? args[flag + 1] : operands.at(-1)) ??
      '.';
    const sources = operands.filter((operand) => operand !== target);
    const intoFolder = locate(target, around).some((path) => around.view.isDir(path));
    const written = intoFolder
      ? sources.map((source) => `${target}/${basename(source.replace(/\/$/, '/.'))}`)
      : [target];
    // A link, hard or soft, is a second name through which the source can be written.
    const ofSources = program === 'mv' || program === 'ln' ? as('erase', sources) : [];
    return [...connections, ...as('read', sources), ...ofSources, ...as('erase', written)];
  }
  if (program === 'git') {
    const dirs = args.filter((_, index) => args[index - 1] === '-C').flatMap((dir) => locate(dir, around));
    const from = dirs.length > 0 ? { ...around, cwds: dirs } : around;
    const [verb = '', ...rest] = args.filter(
      (arg, index) => !/^-/.test(arg) && !/^-[Ccm]$/.test(args[index - 1] ?? ''),
    );
    const outputs = args.flatMap((arg) => /^--output=(.+)/.exec(arg)?.slice(1) ?? []);
    const output = as('write', outputs, from);
    if (GIT_READERS.has(verb))
      return [
        ...output,
        ...as(
          'read',
          rest.map((arg) => arg.replace(/^\w*:/, '')),
          from,
        ),
      ];
    const known = rest.filter((arg) => !arg.includes(UNKNOWN));
    return [...connections, ...as(GIT_ERASERS.has(verb) ? 'erase' : 'touch', known, from)];
  }
  if (INTERPRETER.test(program) || isShell(program)) {
    const [script = '', ...rest] = operands;
    const at = script === '' ? args.length : args.indexOf(script);
    const codeAt = program.endsWith('awk') ? 0 : args.findIndex((arg) => /^-(?:\w*[ce]|[pr]|-eval)$/.test(arg));
    // A flag after the first operand may be the script's own, or the operand an option's value. Both readings count.
    const own: Intent[] = codeAt >= 0 && codeAt <= at ? [] : [{ kind: 'run', words: args.slice(at) }];
    if (codeAt < 0 && fed.length === 0) return [...own, ...connections, ...as('read', [script]), ...as('touch', rest)];
    // Inline code is not understood. Every path and URL that is spelled out in it counts.
    const code = [...args, ...fed].join('\n');
    const spelled = new Set(code.match(/[\p{L}\d_./~@+-]+/gu)?.map((word) => word.replace(/^~(?=\/)/, around.home)));
    return [...own, ...hostsIn(code).map((host): Intent => ({ kind: 'connect', host })), ...as('touch', [...spelled])];
  }
  return [...connections, ...as('touch', named)];
}

function hostsOf(program: string, args: readonly string[], operands: readonly string[]): string[] {
  if (NETWORK_PROGRAMS.has(program)) {
    // To curl, -O is a switch, and to all but ssh so are -i, -l and -p.
    const isSwitch = (arg: string) =>
      (program === 'curl' && arg.endsWith('O')) || (/^-[ilp]$/.test(arg) && program !== 'ssh');
    const isValue = (index: number) => VALUE_OPTION.test(args[index - 1] ?? '') && !isSwitch(args[index - 1] ?? '');
    const targets = args.filter((arg, index) => !arg.startsWith('-') && !isValue(index) && !/^\d{1,5}$/.test(arg));
    const hosts = targets.flatMap((arg) => (arg.includes('://') ? hostsIn(arg) : [hostOf(arg.split('/')[0] ?? '')]));
    const inOptions = args.filter((arg) => /^--(?:url|proxy)=/.test(arg)).flatMap(hostsIn);
    return [...(program === 'ssh' ? hosts.slice(0, 1) : hosts), ...inOptions];
  }
  const remotes = /^(?:scp|rsync|git)$/.test(program)
    ? operands.flatMap((arg) => /^((?:[\w.-]+@)?[\w.-]+):(?!\/\/)/.exec(arg)?.[1] ?? [])
    : [];
  return [
    ...args.flatMap(hostsIn),
    ...remotes.filter((remote) => program !== 'git' || remote.includes('@')).map(hostOf),
  ];
}
