/** Set by the bundler. It is undefined when the source runs directly, as in tests. */
declare const BUNDLED_VERSION: string | undefined;

export const IS_BUNDLED: boolean = typeof BUNDLED_VERSION === 'string';
export const VERSION: string = typeof BUNDLED_VERSION === 'string' ? BUNDLED_VERSION : '0.0.0-source';
