import type { Card } from '../../../../slack/read/card.js';
import { readAnySender } from '../general/index.js';
import type { ParsedAlert, Vendor } from '../vendor.js';
import { alertmanager } from './alertmanager.js';
import { cloudwatch } from './cloudwatch.js';
import { datadog } from './datadog.js';
import { datadogOnCall } from './datadog-oncall.js';
import { grafana } from './grafana.js';
import { opsgenie } from './opsgenie.js';
import { pagerduty } from './pagerduty.js';
import { sentry } from './sentry.js';

// Paging services come first: their cards repeat the title of the monitor that paged.
const vendors: Vendor[] = [
  pagerduty,
  opsgenie,
  datadogOnCall,
  sentry,
  datadog,
  cloudwatch,
  grafana,
  alertmanager,
];

export function readBotCard(card: Card): ParsedAlert {
  for (const vendor of vendors) {
    const parsed = vendor(card);
    if (parsed) return parsed;
  }
  return readAnySender(card);
}
