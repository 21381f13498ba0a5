import { createHeldStarts } from '../service/held-starts.js';
import { createHome } from '../service/home.js';
import type { ServiceParts } from '../service/parts.js';
import { createRuns } from '../service/runs.js';
import type { Service } from '../service/service.js';
import { createSkills } from '../service/skills.js';
import { featureList, type FeatureApis } from './features.js';

export type Services = Service & FeatureApis;

export function createServices(parts: ServiceParts): Services {
  const apis = featureList.map(([name, feature]) => [name, feature.create?.(parts) ?? {}]);
  return {
    ...(Object.fromEntries(apis) as FeatureApis),
    skills: createSkills(parts),
    runs: createRuns(parts),
    held: createHeldStarts(parts),
    home: createHome(parts),
  };
}
