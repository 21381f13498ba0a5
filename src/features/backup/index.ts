import type { Feature } from '../feature.js';
import { addBackup } from './commands.js';

/** Copies the state, puts a copy back, and moves it to PostgreSQL. */
export const backup: Feature = {
  commands: addBackup,
};
