import { readVariable } from '../catalog/index.js';
import type { StoreOptions } from '../store/context.js';
import { featureList } from './features.js';
import type { Ports } from './ports.js';

export function storeOptions({ clock, env }: Pick<Ports, 'clock' | 'env'>): StoreOptions {
  return {
    clock,
    signingKey: readVariable(env, 'SKILLRAIL_AUDIT_KEY'),
    indexers: featureList.flatMap(([, { index }]) => index ?? []),
  };
}
