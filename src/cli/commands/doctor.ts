import { doctor } from '../../lab/doctor.js';
import { renderDoctor } from '../../report/clients.js';
import type { Command } from '../options.js';
import { emit, terminal } from '../output.js';

export function register(program: Command): void {
  program
    .command('doctor')
    .description('say whether this machine can run clients, and what to install')
    .formats()
    .examples('briefed doctor')
    .action(async ({ format }: { format: string }) => {
      const result = await doctor();
      await emit(format, result, { text: () => renderDoctor(result, terminal()) });
      process.exitCode = result.can_probe ? 0 : 1;
    });
}
