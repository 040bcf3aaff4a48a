/** What the relay reads from the file named by its argument. */
export interface RelayPlan {
  /** The recorder's socket and the port that leads to it. Null outside a sandbox, where the recorder has a port. */
  bridge: { socket: string; port: number } | null;
  /** Run in turn. All but the last have their output kept in a file; the last gives the exit code. */
  commands: { argv: string[]; output?: string }[];
}

/**
 * The first process of a run, as CommonJS source. A sandbox has no network, so this listens on its private loopback
 * and passes each connection to the recorder's socket.
 */
export const RELAY_SOURCE = `
const { spawn } = require('node:child_process');
const { openSync, readFileSync } = require('node:fs');
const { connect, createServer } = require('node:net');
const { signals } = require('node:os').constants;
const { bridge, commands } = JSON.parse(readFileSync(process.argv[2], 'utf8'));

function runNext() {
  const { argv, output } = commands.shift();
  const stdio = output ? ['ignore', openSync(output, 'w'), 'ignore'] : ['ignore', 'inherit', 'inherit'];
  spawn(argv[0], argv.slice(1), { stdio })
    .on('error', (error) => {
      console.error('cannot start ' + argv[0] + ': ' + error.code);
      process.exit(127);
    })
    .on('exit', (code, signal) => (commands.length > 0 ? runNext() : process.exit(code ?? 128 + signals[signal])));
}

if (bridge) {
  createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const recorder = connect({ path: bridge.socket, allowHalfOpen: true });
    client.on('error', () => recorder.destroy()).pipe(recorder);
    recorder.on('error', () => client.destroy()).pipe(client);
  }).listen(bridge.port, '127.0.0.1', runNext);
} else runNext();
`;
