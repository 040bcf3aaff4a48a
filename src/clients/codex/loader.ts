// The real client shows these rules on the layouts in test/data/measured/codex.jsonl.
import { Ledger, skipped } from '../../briefing/ledger.js';
import { basename, chain, child } from '../../tree/paths.js';
import { findUp } from '../../tree/walk.js';
import type { LoadContext, Loader } from '../model/loader.js';
import { isUsable, judgeName, judgePlace, pickFirst } from '../model/parts.js';
import { offerContext } from './context.js';
import { BUDGET, codexFacts, FALLBACKS, MARKERS } from './facts.js';
import { type CodexSettings, readCodexSettings } from './settings.js';

const BOM = Buffer.from('\uFEFF');
const NAMES = ['AGENTS.override.md', 'AGENTS.md'];

export const codexLoader: Loader = {
  ...codexFacts,
  launch(context, ledger) {
    const { view, cwd } = context;
    const settings = readCodexSettings(context, ledger);
    const root = findUp(view, cwd, settings.markers);
    ledger.projectRoot = root;
    const names = [...new Set([...NAMES, ...settings.fallbacks])];
    sendUserFile(context, settings, ledger);

    // A file is picked by its existence. So an empty override hides AGENTS.md, and its directory gives nothing.
    const met = new Ledger(view);
    const isThere = (path: string) => isUsable(view, path, met) || view.isFile(path);
    const picked = chain(root ?? cwd, cwd).flatMap((dir) => pickFirst(view, dir, names, met, isThere) ?? []);
    for (const { path, status, reason, cause } of met.entries)
      ledger.record(path, { status, reason, ...(cause && { cause }) });
    // Any error but "not found" ends the search, and what was found before it is thrown away.
    const fault = met.entries.find(({ reason }) => reason === 'link-loop' || reason === 'unreadable');
    if (!settings.trusted && context.since('0.150.0')) for (const path of picked) ledger.skip(path, 'untrusted');
    else if (fault) for (const path of picked) ledger.skip(path, fault.reason, { cause: fault.path });
    else spendBudget(context, picked, settings.budget, ledger);

    offerContext(context, settings, ledger);

    const marker = root && child(root, settings.markers.find((name) => view.exists(child(root, name))) ?? '');
    return {
      // All is sent again after a compaction, and a sub-agent is told the same.
      afterwards: () => null,
      whyNot(path) {
        const misnamed = judgeName(path, names, skipped('name-not-read', { setting: FALLBACKS }));
        if (misnamed) return misnamed;
        const verdict = judgePlace(path, cwd, marker);
        return verdict.reason === 'above-root' || verdict.reason === 'no-root'
          ? { ...verdict, setting: MARKERS }
          : verdict;
      },
    };
  },
};

/** The user's own file is outside the budget. Here, unlike in a project, an empty override is passed over. */
function sendUserFile({ view }: LoadContext, { userDir }: CodexSettings, ledger: Ledger): void {
  if (userDir === null) return;
  pickFirst(view, userDir, NAMES, ledger, (path) => isUsable(view, path, ledger) && ledger.send(path, 'user-file'));
}

function spendBudget({ view }: LoadContext, paths: readonly string[], limit: number, ledger: Ledger): void {
  let left = limit;
  let largest: { path: string; bytes: number } | undefined;
  for (const path of paths) {
    const size = view.size(path);
    const isNamed = NAMES.includes(basename(path));
    const over = { cutAt: left, limit, setting: BUDGET, cause: largest?.path };
    const wasSent =
      size > left
        ? ledger.send(path, 'over-budget', over)
        : ledger.send(path, isNamed ? 'discovered' : 'fallback', isNamed ? {} : { setting: FALLBACKS });
    // A byte order mark is not white space to Codex, so a file that holds nothing else still spends.
    if (!wasSent && !(left >= BOM.length && BOM.equals(view.readPart(path, BOM.length) ?? new Uint8Array()))) continue;
    const bytes = Math.min(size, left);
    left -= bytes;
    if (bytes > (largest?.bytes ?? 0)) largest = { path, bytes };
  }
  ledger.budget = { limit, used: limit - left, setting: BUDGET };
}
