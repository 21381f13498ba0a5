import { connector } from './connector.js';
import { getMetrics } from './get-metrics.js';

export const datadog = connector.with([getMetrics]);
