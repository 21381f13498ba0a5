import type { ServiceParts } from '../../service/parts.js';
import type { StoreWithAlerts } from './store/index.js';

export interface AlertParts extends ServiceParts {
  store: StoreWithAlerts;
}
