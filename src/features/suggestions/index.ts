import type { Feature } from '../feature.js';
import type { Suggester } from './suggest.js';

/** Answers a request in plain words with the skills that may fit it. */
export const suggestions: Feature<Suggester> = {
  create: (parts) => ({
    suggest: async (question) => (await import('./suggest.js')).suggest(parts, question),
  }),
  slack: async (api) => (await import('./slack/index.js')).suggestionsInSlack(api),
};
