import { firstMatch } from '../../../../slack/read/card.js';
import { undecorated } from '../../../../slack/read/mrkdwn.js';
import { readLabels } from '../labels.js';
import { bodyOf, type Vendor } from '../vendor.js';

/** `#812: message` */
const created = /^#(\d+): (.+)/;
/** `Dana closed alert #812 "message"` */
const actedOn = /^[^#"]{0,200}?\b([\w-]{1,20}) (?:the )?alert #(\d+):? ?"?(.*?)"?$/i;

export const opsgenie: Vendor = (card) => {
  const isSender =
    /opsgenie|jira service management/i.test(card.senderName) ||
    card.links.some((link) => /^https:\/\/(?:opsg\.in|[\w.-]+\.opsgenie\.com)\//.test(link));
  if (!isSender) return undefined;

  const headings = card.headings.map(undecorated);
  const [, action, ...actedAlert] = firstMatch(headings, actedOn);
  const [number, message] = action ? actedAlert : firstMatch(headings, created).slice(1);
  if (!number) return undefined;

  const labels = readLabels(bodyOf(card));
  const title = `#${number}: ${message}`;
  return {
    source: 'opsgenie',
    isResolved: /^(?:closed|resolved)$/i.test(action ?? labels.status ?? ''),
    title,
    labels,
    identity: title,
  };
};
