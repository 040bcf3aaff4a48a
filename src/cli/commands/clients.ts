import { installClients, listClients, verifyClients } from '../../api/clients.js';
import { renderClientList, renderInstall, renderVerification } from '../../report/clients.js';
import { type Command, clientOption } from '../options.js';
import { emit, terminal } from '../output.js';
import { withProgress } from '../progress.js';

interface Flags {
  format: string;
  client?: string[];
}

export function register(program: Command): void {
  const clients = program
    .command('clients')
    .description('keep exact versions of the clients in a cache')
    .addHelpText('after', '\nThe cache is BRIEFED_CACHE_DIR, or else in your own cache folder.')
    .examples('briefed clients install codex claude-code@2.1.226');

  clients
    .command('list', { isDefault: true })
    .description('show the known clients, and the versions that are measured and installed')
    .formats()
    .examples('briefed clients list')
    .action(async ({ format }: Flags) => {
      const result = await listClients();
      await emit(format, result, { text: () => renderClientList(result, terminal()) });
    });

  withClients(clients.command('install'), "by default, the manifest's")
    .description("install clients from their makers' packages, and record their digests")
    .examples('briefed clients install codex claude-code@2.1.226')
    .action(async (named: string[], flags: Flags) => {
      const result = await withProgress((running) => installClients({ ...running, client: chosen(named, flags) }));
      await emit(flags.format, result, { text: () => renderInstall(result) });
    });

  withClients(clients.command('verify'), "by default, the manifest's and all that are installed")
    .description('check that installed clients still have their recorded and pinned digests')
    .examples('briefed clients verify')
    .action(async (named: string[], flags: Flags) => {
      const result = await verifyClients({ client: chosen(named, flags) });
      await emit(flags.format, result, { text: () => renderVerification(result, terminal()) });
      process.exitCode = result.passed ? 0 : 1;
    });
}

function withClients(command: Command, byDefault: string): Command {
  return command
    .argument('[client...]', `id, id@version or "all"; ${byDefault}`)
    .addOption(clientOption('the same, as an option'))
    .formats();
}

function chosen(named: string[], { client = [] }: Flags): string[] | undefined {
  return named.length + client.length > 0 ? [...named, ...client] : undefined;
}
