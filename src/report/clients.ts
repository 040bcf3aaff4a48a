import type { ClientInstall, ClientList, ClientVerification } from '../api/clients.js';
import type { DoctorResult } from '../lab/doctor.js';
import { printable } from '../text/printable.js';
import { pad, paint, type Terminal, table, wrap } from './terminal.js';

const DIGEST_SHOWN = 16;
const MEASURED_SHOWN = 3;

export function renderClientList({ cache, clients }: ClientList, terminal: Terminal): string {
  const rows = clients.map(({ client, runnable, measured, pinned, installed, on_path }) => {
    const here = [...installed.map(({ version }) => version), ...(on_path ? ['on PATH'] : [])];
    const versions =
      measured.length > MEASURED_SHOWN
        ? `${measured.length} from ${measured[0]} to ${measured.at(-1)}`
        : measured.join(' ');
    return [
      client,
      runnable ? versions : 'from documentation',
      here.join(' ') + (pinned ? ` (pinned: ${pinned})` : ''),
    ];
  });
  const [head = '', ...lines] = table([['client', 'measured', 'on this machine'], ...rows]);
  return [paint(terminal, 'bold', head), ...lines, '', `Cache: ${printable(cache)}`].join('\n');
}

export function renderInstall({ cache, clients }: ClientInstall): string {
  const rows = clients.map(({ client, version, status, sha256 }) => [
    `${client}@${version}`,
    status === 'present' ? 'already there' : status,
    `sha256 ${sha256.slice(0, DIGEST_SHOWN)}`,
  ]);
  return [...table(rows), `Cache: ${printable(cache)}`].join('\n');
}

export function renderVerification({ clients }: ClientVerification, terminal: Terminal): string {
  const words = {
    intact: 'intact',
    changed: 'changed since it was installed',
    'not-pinned': 'not the binary that the manifest pins',
    missing: 'not installed',
  };
  const rows = clients.map(({ client, version, status, sha256 }) => [
    `${client}@${version}`,
    paint(terminal, status === 'intact' ? 'green' : 'red', words[status]),
    sha256?.slice(0, DIGEST_SHOWN) ?? '',
  ]);
  const mendable = clients
    .filter(({ status }) => status === 'changed' || status === 'missing')
    .map(({ client, version }) => `${client}@${version}`);
  if (clients.length === 0) return 'No client is installed.';
  return [
    ...table(rows),
    ...(mendable.length > 0 ? [`To mend: briefed clients install ${mendable.join(' ')}`] : []),
  ].join('\n');
}

export function renderDoctor({ can_probe, checks }: DoctorResult, terminal: Terminal): string {
  const styles = { ok: 'green', limited: 'yellow', missing: 'red' } as const;
  const lines = checks.map(({ id, status, detail, remedy }) =>
    wrap(
      printable(remedy ? `${detail}. ${remedy}.` : detail),
      terminal.width,
      `${pad(paint(terminal, styles[status], status), 8)} ${pad(id, 17)} `,
    ),
  );
  return [
    ...lines,
    '',
    can_probe ? 'This machine can probe.' : 'This machine cannot probe yet. explain, check and diff work without it.',
  ].join('\n');
}
