// Claude Code's own accounts of a run: the events of its InstructionsLoaded hook, and its transcript.
import type { CallAccount, LaunchSetup, LoaderReport, RunArtifacts } from '../../protocol/driver.js';
import { jsonOf, listAt } from '../../protocol/json.js';
import { shellWord } from '../../text/shell.js';
import { stringAt } from '../../text/structured.js';

const EVENTS_FILE = 'instructions-loaded.jsonl';

const DIGESTS_FILE = 'instructions-digests.jsonl';

/** Prints the digest and size of an event's file, as that is when the event arrives. */
const MEASURE = [
  'const fs = require("fs"), { file_path } = JSON.parse(fs.readFileSync(0)), content = fs.readFileSync(file_path)',
  'const sha256 = require("crypto").createHash("sha256").update(content).digest("hex")',
  'console.log(JSON.stringify({ file_path, sha256, bytes: content.length }))',
].join('; ');

/** The client does not wait for a hook. So the shell alone keeps the event, and a slower hook measures its file. */
export function reportingHooks({ out }: LaunchSetup): object {
  const commands = [
    `printf '%s\\n' "$(cat)" >> ${shellWord(`${out}/${EVENTS_FILE}`)}`,
    `node -e ${shellWord(MEASURE)} >> ${shellWord(`${out}/${DIGESTS_FILE}`)}`,
  ];
  return { hooks: { InstructionsLoaded: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] } };
}

/** An argument without the hook that measures, which changes nothing that the language model is told. */
export function withoutMeasuring(argument: string): string {
  return argument.replace(/,\{"type":"command","command":"node -e .*?\.jsonl"\}/, '');
}

/** The client runs the hook without waiting for it, and 2.1.319 does not run it for AGENTS.md. So events may be missing. */
export function claudeReports(artifacts: RunArtifacts, { out }: LaunchSetup): LoaderReport[] {
  return [EVENTS_FILE, DIGESTS_FILE].flatMap((name) => {
    const raw = artifacts.read(`${out}/${name}`);
    if (!raw) return [];
    const files = raw.split('\n').flatMap((line) => {
      const event = jsonOf(line);
      const path = stringAt(event, 'file_path');
      const sha256 = stringAt(event, 'sha256') ?? undefined;
      return path === null ? [] : [{ path, reason: stringAt(event, 'load_reason'), sha256 }];
    });
    return { name, raw, files };
  });
}

/** The shell keeps its directory from call to call. The transcript notes it beside each result, as the call left it. */
export function claudeCalls(artifacts: RunArtifacts, { home, cwd }: LaunchSetup): CallAccount {
  const path = artifacts.list(`${home}/.claude/projects`).find((one) => /\/projects\/[^/]+\/[^/]+\.jsonl$/.test(one));
  let current = cwd;
  const after = ((path && artifacts.read(path)) || '').split('\n').flatMap((line) => {
    const entry = jsonOf(line);
    current = stringAt(entry, 'cwd') ?? current;
    const results = listAt(entry, 'message', 'content').filter((block) => stringAt(block, 'type') === 'tool_result');
    return results.map(() => current);
  });
  return { directories: [cwd, ...after] };
}
