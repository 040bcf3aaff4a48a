import { readdirSync, readFileSync } from 'node:fs';

interface Sweep {
  client: string;
  version: string;
  seed: string;
  layouts: number;
  verdicts: Record<string, number>;
  date: string;
  features: string[];
}

const FOLDER = 'test/data/sweeps';

export function pages(): Record<string, string> {
  const sweeps = readdirSync(FOLDER)
    .filter((file) => file.endsWith('.json'))
    .sort()
    .map((file) => JSON.parse(readFileSync(`${FOLDER}/${file}`, 'utf8')) as Sweep);
  const rows = sweeps.map(({ client, version, seed, layouts, verdicts, date, features }) => {
    const counts = ['agree', 'both-fail', 'model-unknown', 'run-fault', 'disagree'].map(
      (verdict) => verdicts[verdict] ?? 0,
    );
    return `| ${[client, version, `\`${seed}\``, layouts, features.includes('skills') ? 'yes' : 'no', ...counts, date].join(' | ')} |`;
  });
  const features = new Map<string, string[]>();
  for (const feature of [...new Set(sweeps.flatMap((sweep) => sweep.features))].sort()) {
    const [group = '', ...variant] = feature.split(': ');
    features.set(group, [...(features.get(group) ?? []), ...(variant.length > 0 ? [variant.join(': ')] : [])]);
  }
  const covered = [...features].map(([group, variants]) => `| ${group} | ${variants.join('; ')} |`);
  const template = readFileSync('scripts/docs/testing-loader-models.md', 'utf8');
  return {
    'docs/internals/testing-loader-models.md': template
      .replace('{{sweeps}}', () => rows.join('\n'))
      .replace('{{features}}', () => covered.join('\n')),
  };
}
