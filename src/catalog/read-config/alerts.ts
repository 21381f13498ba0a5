import type { Static } from 'typebox';
import { MINUTE_MS } from '../../core/duration.js';
import type { AlertsSchema } from '../schemas/config.js';
import { isProduction, type AlertsConfig } from '../settings/response-levels.js';
import { readDuration } from '../yaml/duration.js';
import type { YamlNode } from '../yaml/node.js';

export function readAlertsConfig(
  node: YamlNode<Static<typeof AlertsSchema>> | undefined,
): AlertsConfig {
  const production = (node?.get('production')?.texts() ?? []).map((name) => name.toLowerCase());
  const levels = (node?.get('levels')?.entries() ?? []).map(([name, level]) => {
    const environment = name.toLowerCase();
    if (
      level.value === 'L3' &&
      (environment === 'unknown' || isProduction(environment, production))
    ) {
      level.error('Production, and an environment that is unknown, are never L3. Use L1 or L2.');
    }
    return [environment, level.value] as const;
  });
  const automatic = node?.get('automatic');
  return {
    cooldownMs: readDuration(node?.get('cooldown'), { allowZero: true }) ?? 30 * MINUTE_MS,
    catchUpMs: readDuration(node?.get('catch_up'), { allowZero: true }) ?? 60 * MINUTE_MS,
    levels: Object.fromEntries(levels),
    production,
    automatic: {
      classes: automatic?.get('classes')?.texts() ?? [],
      skills: automatic?.get('skills')?.texts() ?? [],
      namespaces: automatic?.get('namespaces')?.texts() ?? [],
      maxPerTarget: automatic?.get('max_per_target')?.value ?? 2,
      perMs: readDuration(automatic?.get('per')) ?? 60 * MINUTE_MS,
    },
  };
}
