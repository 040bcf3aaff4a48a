import { appendFileSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Benchmark, peakMegabytes, withTempDir } from './measure.js';
import { writeMonorepo } from './repository.js';

const GIGABYTE = 1e9;

/** One transcript of Claude Code, in which the agent reads file after file. A result has from 2 KB to 6 MB. */
export const debriefBenchmark: Benchmark = () =>
  withTempDir((dir) => {
    const [root, transcript] = [join(dir, 'repo'), join(dir, 'claude/projects/repo/one.jsonl')];
    writeMonorepo(root);
    mkdirSync(join(transcript, '..'), { recursive: true });
    const line = (rest: object) =>
      `${JSON.stringify({ cwd: root, version: '2.1.358', timestamp: new Date(), ...rest })}\n`;
    const files = [{ path: join(root, 'CLAUDE.md'), content: '@AGENTS.md' }];
    writeFileSync(transcript, line({ attachment: { type: 'instructions', files } }));
    for (let id = 0; statSync(transcript).size < GIGABYTE; id++) {
      const input = { file_path: join(root, `packages/p${id % 30}/src/f0/m${id % 7}.ts`) };
      const content = 'const é = 1;\n'.repeat(id % 200 === 0 ? 400_000 : 150 * (1 + (id % 40)));
      appendFileSync(
        transcript,
        line({ message: { content: [{ type: 'tool_use', id, name: 'Read', input }] } }) +
          line({ message: { content: [{ type: 'tool_result', tool_use_id: id, content }] } }),
      );
    }
    const value = peakMegabytes(['debrief', '--client', 'claude-code'], root, {
      CLAUDE_CONFIG_DIR: join(dir, 'claude'),
    });
    return [{ name: 'debrief of a 1 GB transcript, peak memory', value, unit: 'MB', target: 200 }];
  });
