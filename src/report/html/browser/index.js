// These functions run in the browser. A page holds their source text, so each must stand alone: it may use its
// arguments and the browser's globals, and nothing else of its module.
export { createBriefingPane } from './briefing-pane.js';
export { createBudgets } from './budgets.js';
export { createKit } from './kit.js';
export { createMap } from './map.js';
export { start } from './start.js';
