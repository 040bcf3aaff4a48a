import { findDriver } from './drivers.js';
import { LOADERS } from './loaders.js';
import type { Loader } from './model/loader.js';

/** The loader models of the clients that can be run. Where a client is needed for real, `all` means these. */
export const RUNNABLE: readonly Loader[] = LOADERS.filter(({ id }) => findDriver(id));
