import type { Card } from '../../../../slack/read/card.js';
import { undecorated } from '../../../../slack/read/mrkdwn.js';
import { readLabels, type Labels } from '../labels.js';
import { severityLabelOf, severityOf } from '../severity.js';
import type { ParsedAlert } from '../vendor.js';
import { identify } from './identity.js';
import { readState } from './state.js';

/** Reads the alert of a sender that has no reader of its own. */
export function readAnySender(card: Card, labels: Labels = readLabels(card.lines)): ParsedAlert {
  const { isResolved, severity } = readState(card);
  return {
    source: 'unknown',
    isResolved,
    title: undecorated(card.headings[0] ?? card.lines[0] ?? ''),
    labels,
    ...(!isResolved && { severity: severityLabelOf(labels) ? severityOf(labels) : severity }),
    ...identify(card, isResolved),
  };
}
