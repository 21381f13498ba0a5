import { findPageMarker, type Alert } from '../../../core/alert.js';
import { fingerprintOf } from './fingerprint.js';
import { isHeartbeat, severityOf } from './severity.js';
import type { ParsedAlert } from './vendor.js';

const MAX_MEMBERS = 20;
const MAX_EXPRESSION_LENGTH = 4000;

export function toAlert(
  read: ParsedAlert,
  { lines, links }: { lines: string[]; links: string[] },
): Alert {
  const { source, isResolved, title, labels, members } = read;
  const { severity = isResolved ? null : severityOf(labels) } = read;
  const text = lines.join('\n');
  const expression = expressionIn(links);
  const causedBy = findPageMarker(text);
  return {
    state: isResolved ? 'resolved' : 'firing',
    source,
    fingerprint: fingerprintOf(read),
    title,
    text,
    labels,
    severity,
    heartbeat: read.heartbeat ?? isHeartbeat(source, labels),
    ...(expression && { expression }),
    ...(members && { members: members.slice(0, MAX_MEMBERS) }),
    ...(causedBy && { causedBy }),
  };
}

/** Prometheus, Thanos and Mimir link to a graph of the rule's query. */
function expressionIn(links: string[]): string | undefined {
  return links
    .map((link) => URL.parse(link, 'http://localhost')?.searchParams.get('g0.expr') ?? '')
    .find((query) => query && query.length <= MAX_EXPRESSION_LENGTH);
}
