import { BriefedError } from '../errors.js';
import type { Driver } from '../protocol/driver.js';
import { aiderDriver } from './aider/driver.js';
import { claudeCodeDriver } from './claude-code/driver.js';
import { clineCliDriver } from './cline-cli/driver.js';
import { codexDriver } from './codex/driver.js';
import { copilotCliDriver } from './copilot-cli/driver.js';
import { crushDriver } from './crush/driver.js';
import { droidDriver } from './droid/driver.js';
import { geminiCliDriver } from './gemini-cli/driver.js';
import { gooseDriver } from './goose/driver.js';
import { kiloDriver } from './kilo/driver.js';
import { kimiCodeDriver } from './kimi-code/driver.js';
import { opencodeDriver } from './opencode/driver.js';
import { piDriver } from './pi/driver.js';
import { qwenCodeDriver } from './qwen-code/driver.js';

/** Every client that can be run. */
export const DRIVERS: readonly Driver[] = [
  codexDriver,
  claudeCodeDriver,
  copilotCliDriver,
  geminiCliDriver,
  qwenCodeDriver,
  opencodeDriver,
  kiloDriver,
  crushDriver,
  gooseDriver,
  aiderDriver,
  piDriver,
  clineCliDriver,
  droidDriver,
  kimiCodeDriver,
];

export function findDriver(id: string): Driver | undefined {
  return DRIVERS.find((driver) => driver.id === id);
}

export function requireDriver(id: string): Driver {
  const driver = findDriver(id);
  if (driver) return driver;
  throw new BriefedError(
    'not-runnable',
    `${id} cannot be run here: its loader model comes from its documentation. Use "briefed canary" to check it by hand`,
  );
}
