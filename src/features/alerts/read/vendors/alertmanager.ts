import { firstMatch, withoutLink, type Card } from '../../../../slack/read/card.js';
import { undecorated } from '../../../../slack/read/mrkdwn.js';
import { sorted } from '../fingerprint.js';
import { identify } from '../general/identity.js';
import { readLabels, type Labels } from '../labels.js';
import { problemOf, senderAt } from '../problems.js';
import { isHeartbeat, severityLabelOf, severityOf } from '../severity.js';
import { bodyOf, type ParsedAlert, type Vendor } from '../vendor.js';
import { groupTitle, type GroupTitle } from './group-title.js';
import { readValues } from './title-values.js';

export const alertmanager: Vendor = (card) => {
  const title = groupTitle(card);
  if (!title || !(isSender(card) || card.hasAttachments)) return undefined;

  const { alertname } = readValues(title);
  const labels = { ...(alertname && { alertname }), ...readLabels(bodyOf(card)) };
  return readGroupPost('alertmanager', card, title, labels);
};

/** A group's post that does not list its members' labels. */
export function readGroupPost(
  source: string,
  card: Card,
  title: GroupTitle,
  labels: Labels,
): ParsedAlert {
  const values = readValues(title);
  const body = bodyOf(card);
  const rated =
    values.severity && !severityLabelOf(labels) ? { ...labels, severity: values.severity } : labels;
  const severity = severityOf(rated);
  const written = rated[severityLabelOf(rated) ?? ''] ?? '';
  const [, receiver = ''] = firstMatch(card.links, /[?&]receiver=([^&]*)/);
  const isBySeverity =
    values.isGroupedBySeverity || receiver.toLowerCase().includes(written.toLowerCase());
  const sender = senderAt(card.links.find((link) => link.includes('/#/alerts')) ?? '');
  // A custom body may be all that names the service or environment. Pod names change, so they are left
  // out.
  const labelled = sorted(problemOf({ ...readLabels(body), pod: '' }));
  return {
    source,
    isResolved: title.isResolved,
    title: undecorated(withoutLink(card.headings[0] ?? '')),
    labels,
    severity: !title.isResolved || isBySeverity ? severity : null,
    heartbeat: isHeartbeat(source, rated),
    ...(title.isDefault || (body.length === 0 && isSender(card))
      ? { identity: [sender, values.group], traits: [...values.traits, ...labelled] }
      : identify(card, title.isResolved)),
  };
}

function isSender({ senderName, links }: Card): boolean {
  return (
    /alertmanager|prometheus/i.test(senderName) || links.some((link) => link.includes('/#/alerts'))
  );
}
