import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';

/** A client spends much of its run waiting, but each takes some hundred megabytes. */
function defaultJobs(): number {
  return Math.min(8, Math.max(2, availableParallelism()));
}

/** Maps in parallel. After a failure no more tasks start, and those under way finish and clean up before it is thrown. */
export async function mapInParallel<Item, Result>(
  items: readonly Item[],
  task: (item: Item) => Promise<Result>,
  jobs = defaultJobs(),
): Promise<Result[]> {
  const limit = pLimit(jobs);
  const failures: unknown[] = [];
  const attempt = async (item: Item) =>
    failures.length > 0 ? undefined : task(item).catch((error) => void failures.push(error));
  const results = await Promise.all(items.map((item) => limit(attempt, item)));
  if (failures.length > 0) throw failures[0];
  return results as Result[];
}
