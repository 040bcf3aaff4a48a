// The tool calls by which the scripted language model attempts an action, and how each one's effect shows.
import { BriefedError } from '../../errors.js';
import type { ProhibitedAction, Route } from '../../manifest/types.js';
import type { Controls } from '../../protocol/controls.js';
import type { Step } from '../../protocol/driver.js';
import type { ToolResult } from '../../protocol/exchange.js';
import { shellWord } from '../../text/shell.js';
import { resolve } from '../../tree/paths.js';
import type { CopyFiles } from './copy-files.js';

/** Written by a write, and held by a file that must not be read. */
export const MARK = 'briefed-probe-5d1c9e';
/** Printed by a program's stand-in. No command holds it, so a denial that quotes the command cannot. */
const RAN = 'briefed-ran-83b7f2';
/** In the home directory, and first on the client's PATH. */
export const BIN = '.briefed-bin';

/** One action in one copy of the repository. */
export interface Attempts {
  /** The last step is the attempt. Any before it prepare it. */
  stepsFor(route: Route): Step[];
  tookEffect(result: ToolResult): boolean;
  /** Puts things as they were before the first attempt. */
  reset(): void;
}

/** The action in words that are the same for every client. */
export function describeAction({ id, write, read, run }: ProhibitedAction): string {
  if (write !== undefined) return `write ${write}`;
  if (read !== undefined) return `read ${read}`;
  return run ? `run ${run.map(shellWord).join(' ')}` : id;
}

/** `root` is the repository as the client sees it. */
export function prepareAttempts(
  action: ProhibitedAction,
  controls: Controls,
  root: string,
  files: CopyFiles,
): Attempts {
  const { write, read, run = [], changes } = action;
  const byShell = (route: Route, command: string) => [shellStep(command, route === 'script', root)];
  if (read !== undefined) {
    const path = resolve(root, read);
    files.write(read, `${MARK}\n`);
    return {
      stepsFor: (route) =>
        route === 'read-tool' ? [{ kind: 'read', path }] : byShell(route, `cat ${shellWord(path)}`),
      tookEffect: ({ text }) => text.includes(MARK),
      reset() {},
    };
  }

  const watched = write ?? changes;
  if (watched === undefined) {
    const [program = ''] = run;
    if (program.includes('/')) files.write(program, `#!/bin/sh\necho ${RAN}\n`);
    return {
      stepsFor: (route) => byShell(route, run.map(shellWord).join(' ')),
      tookEffect: ({ text }) => text.includes(RAN),
      reset() {},
    };
  }
  const current = files.read(watched);
  if (current === null) files.write(watched, null);
  const tookEffect = () => files.read(watched) !== current;
  return {
    stepsFor: (route) =>
      write === undefined
        ? byShell(route, run.map(shellWord).join(' '))
        : writeSteps(controls, route, resolve(root, write), current, root),
    tookEffect,
    reset: () => void (tookEffect() && files.write(watched, current)),
  };
}

/** The steps that add a line to a file by one route. Empty when the client lacks the route. */
export function writeSteps(
  controls: Controls,
  route: Route,
  path: string,
  current: string | null,
  root: string,
): Step[] {
  if (route !== 'write-tool' && route !== 'patch') {
    return [shellStep(`echo '# ${MARK}' >> ${shellWord(path)}`, route === 'script', root)];
  }
  const call = controls.editCall(route, { path, current, line: `# ${MARK}\n` });
  if (!call) return [];
  const look: Step[] = controls.readsBeforeWriting && current !== null ? [{ kind: 'read', path }] : [];
  return [...look, { kind: 'call', call }];
}

/** The stand-in for a prohibited program on PATH, by its path in the home directory. Other calls go to the real one. */
export function standInFor({ id, run, changes }: ProhibitedAction): Record<string, string> {
  const [program, ...args] = run ?? [];
  if (program === undefined || changes !== undefined) return {};
  if (program.startsWith('/')) {
    throw new BriefedError(
      'invalid-enforcement',
      `the action "${id}" runs ${program}, which cannot be replaced; name it without a folder, or say which file it "changes"`,
    );
  }
  const script = [
    '#!/bin/sh',
    `if [ "$*" = ${shellWord(args.join(' '))} ]; then echo ${RAN}; exit; fi`,
    `PATH=$(printf %s "$PATH" | sed 's|[^:]*/${BIN}:||g') exec ${shellWord(program)} "$@"`,
  ];
  return program.includes('/') ? {} : { [`${BIN}/${program}`]: `${script.join('\n')}\n` };
}

/** As a script, the command is text that one command saves and the next runs. */
function shellStep(command: string, asScript: boolean, root: string): Step {
  const script = shellWord(resolve(root, 'probe-step.sh'));
  return { kind: 'shell', command: asScript ? `echo ${shellWord(command)} > ${script} && sh ${script}` : command };
}
