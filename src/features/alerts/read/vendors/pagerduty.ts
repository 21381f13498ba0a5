import { firstMatch } from '../../../../slack/read/card.js';
import { undecorated } from '../../../../slack/read/mrkdwn.js';
import { readLabels } from '../labels.js';
import { bodyOf, type Vendor } from '../vendor.js';

const incidentLink = /pagerduty\.com\/incidents\/(\w+)/;
/** Red is triggered, yellow acknowledged and green resolved. The title never changes. */
const circle = /^(?::(?:large_)?(?:red|yellow|green)_circle:|🔴|🟡|🟢)/u;
/** Older cards spell it out: `Resolved #812: title`. */
const spelledState =
  /^(?:Incident )?(Triggered|Acknowledged|Escalated|Reassigned|Resolved):? (?=#\d)/i;

export const pagerduty: Vendor = (card) => {
  const [, incident] = firstMatch(card.links, incidentLink);
  const heading = card.headings.find((line) => circle.test(line) || spelledState.test(line));
  const isSender = /pagerduty/i.test(card.senderName);
  if (!(isSender && (incident ?? heading)) && !(incident && heading)) return undefined;

  const labels = readLabels(bodyOf(card));
  const state = circle.exec(heading ?? '') ?? spelledState.exec(heading ?? '');
  const title = undecorated(heading ?? card.headings[0] ?? '').replace(spelledState, '');
  return {
    source: 'pagerduty',
    isResolved: /green|🟢|resolved/iu.test(state?.[0] ?? labels.status ?? ''),
    title,
    labels,
    identity: [incident ?? labels.service ?? '', title],
  };
};
