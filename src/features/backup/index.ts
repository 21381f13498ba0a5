import type { Feature } from '../feature.js';
import { addBackup } from './commands.js';
import { addMigrate } from './migrate.js';

/** Copies the state, puts a copy back, and moves it to PostgreSQL. */
export const backup: Feature = {
  commands(program) {
    addBackup(program);
    addMigrate(program);
  },
};
