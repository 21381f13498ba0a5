import type { Feature } from '../feature.js';
import { addPause } from './commands.js';
import { createPauses, type Pauses } from './pauses.js';

/** Lets admins stop a skill, or all skills, from starting runs and making calls. */
export const pauses: Feature<Pauses> = {
  create: createPauses,
  gauges: (store) => [
    {
      name: 'paused',
      help: 'Skills that are paused; * is all.',
      labelNames: ['skill'],
      read: async () =>
        (await store.pauses.list()).map(({ skill }) => [{ skill: skill ?? '*' }, 1]),
    },
  ],
  slack: async (api) => (await import('./slack.js')).pausesInSlack(api),
  commands: addPause,
};
