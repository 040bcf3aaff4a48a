import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { BARE_NODE, type Benchmark, CLI, cpuTimes, onNode24, withTempDir } from './measure.js';

const POLICY = { paths: { deny_write: ['deploy/**'] }, commands: { deny: ['git push'] } };
const POLICIES = { 'policy.yaml': stringify(POLICY), 'policy.json': JSON.stringify(POLICY) };
const COMMAND = 'npm test && git status | head -3 > out.txt';

export const hookBenchmark: Benchmark = ({ repository }) =>
  withTempDir((dir) => {
    const cwd = repository ?? dir;
    const call = { hook_event_name: 'PreToolUse', cwd, tool_name: 'Bash', tool_input: { command: COMMAND } };
    const commands = Object.entries(POLICIES).map(([name, text]) => {
      writeFileSync(join(dir, name), text);
      return [process.execPath, CLI, 'hook', '--policy', join(dir, name)];
    });
    const [bare = 1, ...times] = cpuTimes([BARE_NODE, ...commands], cwd, 41, JSON.stringify(call));
    return times.map((time, index) => ({
      name: `hook on a shell command, with ${Object.keys(POLICIES)[index]}: CPU against node -e 0`,
      value: time / bare,
      unit: 'x',
      target: onNode24(2.5),
      note: `${time.toFixed(0)} ms against ${bare.toFixed(0)} ms`,
    }));
  });
