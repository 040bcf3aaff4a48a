/** What one runner's file lets one run. */
export interface TaskFile {
  path: string;
  /** By name, what each runs. */
  tasks: ReadonlyMap<string, string>;
  /** A package's name. */
  name?: string;
  /** True when the name could work although it is no task: a pattern makes it, or a dependency installs it. */
  mayProvide(name: string): boolean;
  /** False when it can define tasks that cannot be read from its text. */
  isComplete: boolean;
}
