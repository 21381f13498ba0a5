import { connector } from './connector.js';
import { createIncident } from './create-incident.js';
import { getOncall } from './get-oncall.js';

export const pagerduty = connector.with([createIncident, getOncall]);
