export { BriefedError } from './errors.js';
