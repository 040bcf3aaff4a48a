import type { Log, Notification, Result } from 'sarif';
import type { CheckResult, Finding } from '../../api/check.js';
import type { RulePage } from '../../api/rules.js';
import { printable, printableJson } from '../../text/printable.js';
import { VERSION } from '../../version.js';
import { type CheckView, describeCaveats, describeFinding, visibleFindings } from './summary.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

/** SARIF 2.1.0. It holds no absolute path, so it is the same on every machine. */
export function renderSarif(result: CheckResult, rules: readonly RulePage[], view: CheckView): string {
  const caveats = describeCaveats(result).map((text): Notification => ({ level: 'warning', message: toMessage(text) }));
  const log: Log = {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: {
          driver: {
            name: 'briefed',
            semanticVersion: VERSION,
            rules: rules.map(({ id, severity, summary, explanation }) => ({
              id,
              shortDescription: { text: summary },
              fullDescription: { text: escapeBraces(explanation.split('\n\n')[0] ?? '') },
              help: { text: escapeBraces(explanation), markdown: escapeBraces(explanation) },
              defaultConfiguration: { level: severity },
            })),
          },
        },
        ...(caveats.length > 0 && {
          invocations: [
            {
              executionSuccessful: true,
              toolExecutionNotifications: caveats,
              properties: { incomplete: result.incomplete },
            },
          ],
        }),
        columnKind: 'utf16CodeUnits',
        results: visibleFindings(result, view).map((finding) => toResult(finding, rules)),
      },
    ],
  };
  return printableJson(log);
}

function toResult(finding: Finding, rules: readonly RulePage[]): Result {
  const { rule, severity, path, line, column, end_column, excerpt, clients, directories, fingerprint } = finding;
  const uri = Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/');
  const columns = column === null ? {} : { startColumn: column, ...(end_column !== null && { endColumn: end_column }) };
  return {
    ruleId: rule,
    ruleIndex: rules.findIndex(({ id }) => id === rule),
    level: severity,
    message: toMessage(`${describeFinding(finding)} ${finding.remedy}`),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
          region: { startLine: line, ...columns },
          ...(excerpt !== null &&
            column !== null && { contextRegion: { startLine: line, snippet: { text: excerpt } } }),
        },
      },
    ],
    partialFingerprints: { 'briefed/v1': fingerprint },
    properties: { clients, directories },
  };
}

/** In a message, square brackets would make a link. */
function toMessage(text: string): { text: string } {
  return { text: escapeBraces(printable(text).replace(/[[\]]/g, '\\$&')) };
}

/** A single brace would start a placeholder. */
function escapeBraces(text: string): string {
  return text.replace(/[{}]/g, '$&$&');
}
