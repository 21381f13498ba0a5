import { firstMatch } from '../../../../slack/read/card.js';
import { undecorated } from '../../../../slack/read/mrkdwn.js';
import { readLabels } from '../labels.js';
import { bodyOf, type Vendor } from '../vendor.js';

export const datadogOnCall: Vendor = (card) => {
  const [title, page] = firstMatch(card.headings.map(undecorated), /^Page #(\d+).*/);
  const isSender =
    /datadog/i.test(card.senderName) || card.links.some((link) => link.includes('/on-call/pages/'));
  if (!title || !page || !isSender) return undefined;

  // The page's own status comes before its description, which may quote another.
  const [, status = ''] = firstMatch(card.lines.map(undecorated), /^Status: (.+)/);
  return {
    source: 'datadog_oncall',
    isResolved: /^resolved\b/i.test(undecorated(status)),
    title,
    labels: readLabels(bodyOf(card)),
    identity: title,
  };
};
