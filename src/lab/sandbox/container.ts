// A container of Podman's or Docker's as the sandbox.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { jsonOf } from '../../protocol/json.js';
import { makeScratch, removeTree } from '../../storage/scratch.js';
import { stringAt, valueAt } from '../../text/structured.js';
import { findOnPath, lastWords, type ProcessResult, runProcess } from '../process.js';
import { serveTunnel, TUNNEL_SOCKET, TUNNEL_SOURCE } from './tunnel.js';
import type { Mount, Sandbox, SandboxCheck, SandboxJob } from './types.js';

const ENGINES = ['podman', 'docker'];
/** Any image will do that has Node 20 or later, bash, git and the usual root certificates. */
const USUAL_IMAGE = 'docker.io/library/node:24-bookworm';
const ISOLATION = [
  ...['--rm', '--interactive', '--pull=never', '--network=none', '--read-only', '--cap-drop=all', '--log-driver=none'],
  ...['--security-opt=no-new-privileges', '--security-opt=label=disable', '--hostname=sandbox'],
  // An engine hands a container the proxies of its own settings, which may hold a password. `env -i` drops them.
  '--entrypoint=env',
];
/** The folders that the image must keep. */
const IMAGE_FOLDER = /^\/(?:usr|bin|sbin|lib(?:32|64)?|etc|proc|dev|sys)(?:\/|$)/;

interface Engine {
  program: string;
  /** The image's id. */
  image: string;
  user: string;
}

/** It is tried, not guessed. No image is pulled. */
export function tryContainer(): SandboxCheck {
  const checks: SandboxCheck[] = [];
  for (const program of ENGINES.flatMap((name) => findOnPath(name) ?? [])) {
    const check = tryEngine(program, process.env.BRIEFED_IMAGE || USUAL_IMAGE);
    if (check.sandbox) return check;
    checks.push(check);
  }
  return (
    checks.find((check) => !check.sandbox && !check.remedy.startsWith('Start')) ??
    checks[0] ?? {
      sandbox: null,
      problem: 'neither podman nor docker is on PATH',
      remedy: `Install Podman or Docker, and pull ${USUAL_IMAGE}`,
    }
  );
}

function tryEngine(program: string, name: string): SandboxCheck {
  const command = basename(program);
  const ask = (...args: string[]) => spawnSync(program, args, { encoding: 'utf8', timeout: 60_000 });
  const refuse = (problem: string, remedy: string) => ({ sandbox: null, problem, remedy });
  const info = ask('info', '--format', '{{json .}}');
  if (info.status !== 0)
    return refuse(
      `${command} does not answer (${lastWords(info.stderr ?? '', 1)})`,
      `Start ${command}, or its virtual machine`,
    );
  const [image] = [jsonOf(ask('image', 'inspect', '--', name).stdout)].flat();
  const id = stringAt(image, 'Id')?.replace(/^sha256:/, '');
  if (!id)
    return refuse(
      `${command} lacks the image ${name}`,
      `Run "${command} pull ${name}", or name another in BRIEFED_IMAGE`,
    );

  // Under a rootless engine, the container's root is this user. Under any other, files must not come to belong to root.
  const facts = jsonOf(info.stdout);
  const isRootless =
    valueAt(facts, 'host', 'security', 'rootless') === true ||
    /rootless/.test(String(valueAt(facts, 'SecurityOptions')));
  const [uid, gid] = isRootless ? [0, 0] : [process.getuid?.() ?? 0, process.getgid?.() ?? 0];
  const engine = { program, image: id, user: `${uid}:${gid}` };
  const script = 'bash -c : && git --version >&2 && node -p "process.arch + process.execPath"';
  const tried = ask('run', ...ISOLATION, `--user=${engine.user}`, id, 'sh', '-c', script);
  const [, arch, node] = /^(\w+)(\/.*)\n$/.exec(tried.stdout ?? '') ?? [];
  if (!node || arch !== process.arch) {
    const fault = node ? `it is for ${arch}` : lastWords(tried.stderr ?? '', 1);
    return refuse(
      `${command} cannot use ${name} (${fault})`,
      `Name in BRIEFED_IMAGE an image for ${process.arch} with node, bash and git`,
    );
  }
  const version = stringAt(facts, 'version', 'Version') ?? stringAt(facts, 'ServerVersion') ?? 'unknown';
  const sandbox: Sandbox = {
    id: 'container',
    description: `${command} ${version}, with the image ${name} (${id.slice(0, 12)})`,
    image: `sha256:${id}`,
    uid,
    node,
    tunnel: TUNNEL_SOCKET,
    run: (job) => runInContainer(engine, node, job),
  };
  return { sandbox };
}

async function runInContainer({ program, image, user }: Engine, node: string, job: SandboxJob): Promise<ProcessResult> {
  const name = `briefed-${randomUUID()}`;
  const skeleton = makeScratch();
  let hasEnded = false;
  try {
    const options = [...ISOLATION, `--name=${name}`, `--user=${user}`, ...mountOptions(skeleton, job.mounts)];
    const result = await runProcess([program, 'run', ...options, image, '-i', node, '-e', TUNNEL_SOURCE], {
      env: process.env,
      timeoutSeconds: job.timeoutSeconds,
      signal: job.signal,
      talk: (engine, output) => serveTunnel(job, engine, output),
    });
    hasEnded = !result.timedOut && result.code !== null;
    return result;
  } finally {
    // To end the engine's command is not to end the container.
    if (!hasEnded)
      for (const step of [['kill'], ['rm', '--force']]) spawnSync(program, [...step, name], { timeout: 60_000 });
    removeTree(skeleton);
  }
}

/**
 * An engine can only bind. So the links, the folders and the places of the mounts are made in `skeleton`, whose top
 * folders take the place of the image's.
 */
function mountOptions(skeleton: string, mounts: readonly Mount[]): string[] {
  mkdirSync(join(skeleton, 'tmp'));
  const own = mounts.filter(({ at }) => !IMAGE_FOLDER.test(at));
  // Links come last, so that nothing is made through one.
  for (const mount of own.toSorted((a, b) => Number(a.kind === 'link') - Number(b.kind === 'link'))) {
    const place = join(skeleton, mount.at);
    const isFolder = mount.kind === 'dir' || (mount.kind !== 'link' && statSync(mount.from).isDirectory());
    mkdirSync(isFolder ? place : dirname(place), { recursive: true });
    if (mount.kind === 'link') symlinkSync(mount.target, place);
    else if (!isFolder) writeFileSync(place, '');
  }
  const tops = readdirSync(skeleton, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !mounts.some((mount) => 'from' in mount && mount.at === `/${entry.name}`))
    .map(({ name }): Mount => ({ kind: 'writable', from: join(skeleton, name), at: `/${name}` }));
  return [...tops, ...mounts].flatMap((mount) => {
    if (!('from' in mount)) return [];
    // Both engines read the option as a record of CSV.
    const fields = [
      'type=bind',
      `source=${mount.from}`,
      `target=${mount.at}`,
      ...(mount.kind === 'writable' ? [] : ['readonly']),
    ];
    return `--mount=${fields.map((field) => `"${field.replaceAll('"', '""')}"`).join(',')}`;
  });
}
