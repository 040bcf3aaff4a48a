/** Only its source text is of use outside a browser. */
type BrowserFunction = (...parts: never[]) => unknown;

export const createBriefingPane: BrowserFunction;
export const createBudgets: BrowserFunction;
export const createKit: BrowserFunction;
export const createMap: BrowserFunction;
export const start: BrowserFunction;
