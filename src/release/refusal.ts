/** One reason why a step of a release is not taken. */
export interface ReleaseRefusal {
  /** A stable id, such as `dirty-tree`. */
  code: string;
  /** The cause and the way out. */
  message: string;
}
