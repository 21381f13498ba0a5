import type { Card } from '../../../slack/read/card.js';
import { undecorated } from '../../../slack/read/mrkdwn.js';
import { readLabels } from './labels.js';
import { steady } from './steady.js';
import type { Reading } from './vendor.js';

/** A person follows no template, so no word can be trusted to mean "resolved", and every word may matter. */
export function readPerson({ headings, lines, links, pieces }: Card): Reading {
  const targets = new Set([...links, ...pieces.flatMap((piece) => piece.links)]);
  return {
    source: 'unknown',
    isResolved: false,
    title: undecorated(headings[0] ?? lines[0] ?? ''),
    labels: readLabels(lines),
    identity: [...lines, ...targets].map(steady),
  };
}
