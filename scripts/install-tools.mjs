import { installTools } from './setup.mjs';

installTools();
