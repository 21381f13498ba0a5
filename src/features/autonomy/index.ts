import type { Feature } from '../feature.js';
import { createAutonomy, demoteChangedSteps, type Autonomy } from './autonomy.js';
import { addAutonomy } from './commands.js';
import { autonomyHooks } from './hooks.js';

/** Counts people's decisions on each step, and lets admins promote a step that has earned it. */
export const autonomy: Feature<Autonomy> = {
  create: createAutonomy,
  hooks: autonomyHooks,
  onLoad: demoteChangedSteps,
  slack: async (api) => (await import('./slack.js')).autonomyInSlack(api),
  commands: addAutonomy,
};
