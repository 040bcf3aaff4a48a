// A container has no network, and on macOS no socket crosses into its virtual machine. So the recorder's connections
// and the program's output all travel over the container's standard streams, as one line of JSON for each piece.
import { connect, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { jsonOf, numberAt } from '../../protocol/json.js';
import { stringAt } from '../../text/structured.js';
import type { SandboxJob } from './types.js';

export const TUNNEL_SOCKET = '/dev/shm/recorder';
/** The channels of the program's own output. Each connection has a higher number. */
const [STDOUT, STDERR] = [1, 2];

/**
 * The container's first process, as CommonJS source. Its first line of input is the job. It ends when its input does,
 * and so the container does not outlive a briefed that was killed.
 */
export const TUNNEL_SOURCE = `
const { spawn } = require('node:child_process');
const { signals } = require('node:os').constants;
const sockets = new Map();
let serial = ${STDERR};
const send = (channel, data) => process.stdout.write(JSON.stringify({ channel, data: data?.toString('base64') }) + '\\n');
const carry = (channel, stream) => stream.on('data', (data) => send(channel, data));

function start({ argv, cwd, env }) {
  require('node:net').createServer((socket) => {
    const channel = ++serial;
    sockets.set(channel, socket);
    carry(channel, socket).on('error', () => {}).on('close', () => sockets.delete(channel) && send(channel));
  }).listen('${TUNNEL_SOCKET}', () => {
    const child = spawn(argv[0], argv.slice(1), { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
    carry(${STDOUT}, child.stdout);
    carry(${STDERR}, child.stderr);
    const end = (code, signal) => process.stdout.write('', () => process.exit(code ?? 128 + signals[signal]));
    // A process that the program left behind can hold its output open.
    child.on('close', end).on('exit', (code, signal) => setTimeout(end, 500, code, signal));
  });
}

require('node:readline').createInterface({ input: process.stdin }).on('close', () => process.exit(1)).on('line', (line) => {
  const { job, channel, data } = JSON.parse(line);
  if (job) start(job);
  else if (data === undefined) sockets.get(channel)?.end();
  else sockets.get(channel)?.write(Buffer.from(data, 'base64'));
});
`;

/** This machine's end. What the container sends is not trusted: it can reach the recorder, and nothing else. */
export function serveTunnel(
  { argv, cwd, env, socket }: SandboxJob,
  engine: { stdin: Writable; stdout: Readable },
  output: { stdout: Writable; stderr: Writable },
): void {
  const send = (message: object) => engine.stdin.write(`${JSON.stringify(message)}\n`);
  const sockets = new Map<number, Socket>();
  const open = (channel: number) => {
    const recorder = connect(socket)
      .on('data', (data) => send({ channel, data: data.toString('base64') }))
      .on('error', () => {})
      .on('close', () => send({ channel }));
    sockets.set(channel, recorder);
    return recorder;
  };
  engine.stdin.on('error', () => {});
  send({ job: { argv, cwd, env } });
  createInterface({ input: engine.stdout })
    .on('line', (line) => {
      const piece = jsonOf(line);
      const [channel, data] = [numberAt(piece, 'channel'), stringAt(piece, 'data')];
      if (channel === null) return;
      if (data === null) return void sockets.get(channel)?.destroy();
      const to =
        channel === STDOUT
          ? output.stdout
          : channel === STDERR
            ? output.stderr
            : (sockets.get(channel) ?? open(channel));
      to.write(Buffer.from(data, 'base64'));
    })
    .on('close', () => {
      for (const recorder of sockets.values()) recorder.destroy();
    });
}
