import type { Feature } from '../feature.js';
import { addInsights } from './commands.js';
import { createInsights, recordSkills, type Insights } from './insights.js';
import { indexUsage } from './usage/indexer.js';

/** Reports cost, usage and unused skills. */
export const insights: Feature<Insights> = {
  create: createInsights,
  index: indexUsage,
  onLoad: recordSkills,
  slack: async (api) => (await import('./slack/index.js')).insightsInSlack(api),
  commands: addInsights,
};
