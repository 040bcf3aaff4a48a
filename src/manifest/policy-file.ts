import { readFileSync, statSync } from 'node:fs';
import { BriefedError } from '../errors.js';
import { decodeData } from '../text/decode.js';
import { isRecord } from '../text/structured.js';
import { policySchema } from './contract-section.js';
import type { Policy } from './contract-types.js';
import { parseYamlFile } from './document.js';
import { describeIssues } from './mistakes.js';
import { MAX_MANIFEST_BYTES } from './names.js';

/** Reads a YAML or JSON file that holds a policy: alone, or under `policy` as a manifest does. */
export function readPolicyFile(path: string): Policy {
  const refuse = (where: string, message: string) => new BriefedError('bad-policy', `${path}${where}: ${message}`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw refuse('', 'the policy file does not exist');
  if (!stats.isFile() || stats.size > MAX_MANIFEST_BYTES)
    throw refuse('', `a policy is a regular file of at most ${MAX_MANIFEST_BYTES / 1024} KiB`);
  const file = parseYamlFile(decodeData(readFileSync(path)));
  if ('message' in file) throw refuse(`:${file.line}`, file.message);

  const isNested = isRecord(file.value) && ('policy' in file.value || 'schema' in file.value);
  const input = (isNested ? (file.value as { policy?: unknown }).policy : file.value) ?? {};
  const result = policySchema.safeParse(input);
  if (result.success) return result.data;
  const [fault] = describeIssues(policySchema, input, result.error.issues);
  const line = file.lineOf([...(isNested ? ['policy'] : []), ...(fault?.keys ?? [])]);
  throw refuse(`:${line}`, fault?.message.replace(/^the manifest/, 'the policy') ?? 'it is not a policy');
}
