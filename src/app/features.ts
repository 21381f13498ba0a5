import { alerts } from '../features/alerts/index.js';
import { audit } from '../features/audit/index.js';
import { autonomy } from '../features/autonomy/index.js';
import { backup } from '../features/backup/index.js';
import { brokenFiles } from '../features/broken-files/index.js';
import type { Feature } from '../features/feature.js';
import { insights } from '../features/insights/index.js';
import { pauses } from '../features/pauses/index.js';
import { retention } from '../features/retention/index.js';
import { schedules } from '../features/schedules/index.js';
import { suggestions } from '../features/suggestions/index.js';

/** Each key names the feature's API on the app. Commands, help and App Home use this order. */
const features = {
  alerts,
  schedules,
  audit,
  insights,
  autonomy,
  pauses,
  backup,
  retention,
  suggestions,
  brokenFiles,
};

export type FeatureName = keyof typeof features;
export type FeatureApis = {
  [Name in FeatureName]: (typeof features)[Name] extends Feature<infer Api> ? Api : never;
};

export const featureList = Object.entries(features) as [FeatureName, Feature][];
