import { firstMatch, type Card } from '../../../../slack/read/card.js';
import { undecorated } from '../../../../slack/read/mrkdwn.js';
import { sorted } from '../fingerprint.js';
import { commonLabels, readLabels, toLabels, type Labels, type Pair } from '../labels.js';
import { maskVolatile } from '../mask-volatile.js';
import { problemOf, sharedLabels } from '../problems.js';
import { severityLabelOf, severityOf } from '../severity.js';
import { bodyOf, type ParsedAlert, type Vendor } from '../vendor.js';
import { readGroupPost } from './alertmanager.js';
import { groupTitle } from './group-title.js';

const legacyTitle = /^\[(Alerting|No Data|OK)\] (.+)/;

export const grafana: Vendor = (card) => {
  const isSender =
    /grafana/i.test(card.senderName) ||
    card.lines.some((line) => /^Grafana v\d/.test(line)) ||
    card.links.some((link) => link.includes('/alerting/'));
  return isSender ? (readLegacy(card) ?? readUnified(card)) : undefined;
};

function readUnified(card: Card): ParsedAlert {
  const title = groupTitle(card);
  const body = bodyOf(card);
  const members = readMembers(body);
  if (title && members.length === 0) return readGroupPost('grafana', card, title, readLabels(body));

  const heading = card.headings[0] ?? '';
  const isResolved = title?.isResolved ?? (body[0] === 'Resolved' && !body.includes('Firing'));
  const parsed = { source: 'grafana', isResolved, title: undecorated(heading) };
  if (members.length === 0)
    return { ...parsed, labels: readLabels(body), identity: [heading, ...body].map(maskVolatile) };

  const firing = members.filter(({ isFiring }) => isFiring).map(({ labels }) => labels);
  const all = members.map(({ labels }) => labels);
  const labels = sharedLabels(firing.length > 0 ? firing : all);
  const written = labels[severityLabelOf(labels) ?? ''];
  const words = title?.grouped ?? [maskVolatile(heading)];
  const isBySeverity = written !== undefined && words.includes(written);
  return {
    ...parsed,
    labels,
    severity: !isResolved || isBySeverity ? severityOf(labels) : null,
    members: firing,
    identity: words.filter((word) => word !== written),
    // A custom title does not identify the group, so all common labels become traits.
    traits: sorted(commonLabels(all.map(title ? problemOf : unrated))),
  };
}

function unrated(labels: Labels): Labels {
  const name = severityLabelOf(labels);
  return Object.fromEntries(Object.entries(labels).filter(([label]) => label !== name));
}

function readLegacy(card: Card): ParsedAlert | undefined {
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
function readMembers(lines: string[]): { isFiring: boolean; labels: Labels }[] {
  const members: { isFiring: boolean; pairs: Pair[] }[] = [];
  let open: Pair[] | undefined;
  let isFiring = true;
  for (const line of lines) {
    const [, name, value] = /^- (\S+) = (.*)/.exec(line) ?? [];
    if (line === 'Firing' || line === 'Resolved') isFiring = line === 'Firing';
    if (name && value) open?.push([name, value]);
    else if (line === 'Labels:') members.push({ isFiring, pairs: (open = []) });
    else if (!line.startsWith('- ')) open = undefined;
  }
  return members.map(({ pairs, ...member }) => ({ ...member, labels: toLabels(pairs) }));
}
