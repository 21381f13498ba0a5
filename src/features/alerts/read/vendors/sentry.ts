import { firstMatch, type Card } from '../../../../slack/read/card.js';
import { undecorated } from '../../../../slack/read/mrkdwn.js';
import { readLabels } from '../labels.js';
import { readSeverity } from '../severity.js';
import { bodyOf, type ParsedAlert, type Vendor } from '../vendor.js';

/** Added to a card when someone presses its Resolve button. */
const resolvedNote = /^Issue resolved by /;

export const sentry: Vendor = (card) => {
  const isSender =
    /sentry/i.test(card.senderName) || card.links.some((link) => link.includes('referrer=slack'));
  return isSender ? (readIssue(card) ?? readMetricAlert(card)) : undefined;
};

function readIssue(card: Card): ParsedAlert | undefined {
  const [, issue] = firstMatch(card.links, /\/issues\/(\d+)/);
  if (!issue) return undefined;

  // An error's message is in a code block, and can hold whatever an application's users typed.
  const unquoted = card.pieces.flatMap((piece) => (piece.isCode ? [] : piece.lines));
  const body = bodyOf({ ...card, lines: unquoted });
  const labels = readLabels(body);
  const summary = card.headings.find((heading) => heading.startsWith('['));
  return {
    source: 'sentry',
    isResolved: labels.state === 'Resolved' || body.some((line) => resolvedNote.test(line)),
    title: summary ?? undecorated(card.headings[0] ?? ''),
    labels: { ...labels, ...(labels.alert && { alertname: labels.alert }) },
    identity: [issue, labels.project ?? '', labels.environment ?? ''],
  };
}

function readMetricAlert(card: Card): ParsedAlert | undefined {
  const headings = card.headings.map(undecorated);
  const [title, state, alertname] = firstMatch(headings, /^(Critical|Warning|Resolved): (.+)/);
  if (!title || !alertname) return undefined;
  const [, rule = ''] = firstMatch(card.links, /\/details\/(\d+)/);
  return {
    source: 'sentry',
    isResolved: state === 'Resolved',
    title,
    labels: { ...readLabels(bodyOf(card)), alertname },
    severity: readSeverity(state),
    identity: [rule, alertname],
  };
}
