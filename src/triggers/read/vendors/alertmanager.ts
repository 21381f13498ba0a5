import { withoutLink } from '../card.js';
import { readLabels } from '../labels.js';
import { undecorated } from '../mrkdwn.js';
import { groupIdentity, groupTitles } from './group-title.js';
import { bodyOf, type Vendor } from './vendor.js';

/** The default title gives values without their names. Only `alertname` has a fixed place: first. */
const leadingName = /^\(?([A-Za-z_][\w:.-]*)/;

export const alertmanager: Vendor = (card) => {
  const titles = groupTitles(card);
  const [title] = titles;
  const isSender =
    /alertmanager|prometheus/i.test(card.senderName) ||
    card.links.some((link) => link.includes('/#/alerts'));
  if (!title || !(isSender || card.hasAttachments)) return undefined;

  const alertname = leadingName.exec(titles.at(-1)?.subject ?? '')?.[1];
  return {
    source: 'alertmanager',
    isResolved: title.isResolved,
    title: undecorated(withoutLink(card.headings[0] ?? '')),
    labels: { ...(alertname && { alertname }), ...readLabels(bodyOf(card)) },
    identity: groupIdentity(card, titles),
  };
};
