// Chooses how clients are isolated.
import { BriefedError, misuse } from '../../errors.js';
import { once } from '../../memo.js';
import { tryBubblewrap } from './bubblewrap.js';
import { tryContainer } from './container.js';
import { SANDBOX_IDS, type Sandbox, type SandboxCheck, type SandboxChoice, type SandboxId } from './types.js';

const CHECKS: Record<SandboxId, () => SandboxCheck> = {
  bubblewrap: once(tryBubblewrap),
  container: once(tryContainer),
};

/** The back end that is named, or else the first that works, or why none does. */
export function checkSandbox(choice: true | SandboxId = true): SandboxCheck {
  if (choice !== true && !SANDBOX_IDS.includes(choice)) throw misuse(`the sandboxes are ${SANDBOX_IDS.join(' and ')}`);
  const failures: { problem: string; remedy: string }[] = [];
  for (const id of choice === true ? SANDBOX_IDS : [choice]) {
    const check = CHECKS[id]();
    if (check.sandbox) return check;
    failures.push(check);
  }
  const remedies = failures.map(({ remedy }) => remedy).filter(Boolean);
  return {
    sandbox: null,
    problem: failures.map(({ problem }) => problem).join(', and '),
    remedy: remedies
      .map((remedy, index) => (index === 0 ? remedy : `Or ${remedy.replace(/^./, (first) => first.toLowerCase())}`))
      .join('. '),
  };
}

/** Null where the choice is to do without one. */
export function requireSandbox(choice: SandboxChoice = true): Sandbox | null {
  if (choice === false) return null;
  const check = checkSandbox(choice);
  if (check.sandbox) return check.sandbox;
  const otherwise =
    'Or pass --no-sandbox, which lets the client and the hooks of this repository reach your files and network';
  throw new BriefedError('no-sandbox', `There is no sandbox: ${check.problem}. ${check.remedy}. ${otherwise}`);
}
