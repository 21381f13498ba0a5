import { firstMatch, type Card } from '../card.js';
import { sorted, steady } from '../fingerprint.js';
import { commonLabels, readLabels, toLabels, type Labels, type Pair } from '../labels.js';
import { undecorated } from '../mrkdwn.js';
import { groupIdentity, groupTitles } from './group-title.js';
import { bodyOf, type Reading, type Vendor } from './vendor.js';

const legacyTitle = /^\[(Alerting|No Data|OK)\] (.+)/;

export const grafana: Vendor = (card) => {
  const isSender =
    /grafana/i.test(card.senderName) ||
    card.lines.some((line) => /^Grafana v\d/.test(line)) ||
    card.links.some((link) => link.includes('/alerting/'));
  return isSender ? (readLegacy(card) ?? readUnified(card)) : undefined;
};

function readUnified(card: Card): Reading {
  const titles = groupTitles(card);
  const body = bodyOf(card);
  const members = labelLists(body);
  const labels = members.length > 0 ? commonLabels(members) : readLabels(body);
  const subject = steady(titles[0]?.subject ?? card.headings[0] ?? '');
  return {
    source: 'grafana',
    isResolved: titles[0]?.isResolved ?? (body[0] === 'Resolved' && !body.includes('Firing')),
    title: undecorated(card.headings[0] ?? ''),
    labels,
    identity: members.length > 0 ? [subject, sorted(labels)] : groupIdentity(card, titles),
  };
}

function readLegacy(card: Card): Reading | undefined {
  const [title, state, alertname] = firstMatch(card.headings, legacyTitle);
  if (!title || !alertname) return undefined;
  return {
    source: 'grafana',
    isResolved: state === 'OK',
    title,
    labels: { ...readLabels(bodyOf(card)), alertname },
    identity: alertname,
  };
}

/** Each member's `Labels:` list. Its annotations are listed the same way, and are not labels. */
function labelLists(lines: string[]): Labels[] {
  const lists: Pair[][] = [];
  let open: Pair[] | undefined;
  for (const line of lines) {
    const [, name, value] = /^- (\S+) = (.*)/.exec(line) ?? [];
    if (name && value) open?.push([name, value]);
    else if (line === 'Labels:') lists.push((open = []));
    else if (!line.startsWith('- ')) open = undefined;
  }
  return lists.map(toLabels);
}
