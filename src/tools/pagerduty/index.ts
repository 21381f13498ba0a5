import { connector } from './connector.js';
import { createIncident } from './create-incident.js';
import { getOncall } from './get-oncall.js';
import { listIncidents } from './list-incidents.js';

export const pagerduty = connector.with([createIncident, getOncall, listIncidents]);
