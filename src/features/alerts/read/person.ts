import type { Card } from '../../../slack/read/card.js';
import { undecorated } from '../../../slack/read/mrkdwn.js';
import { readLabels } from './labels.js';
import { maskVolatile } from './mask-volatile.js';
import type { ParsedAlert } from './vendor.js';

/** A person follows no template, so the post is never a resolve, and all its text is its identity. */
export function readPerson({ headings, lines, links, pieces }: Card): ParsedAlert {
  const targets = new Set([...links, ...pieces.flatMap((piece) => piece.links)]);
  return {
    source: 'unknown',
    isResolved: false,
    title: undecorated(headings[0] ?? lines[0] ?? ''),
    labels: readLabels(lines),
    identity: [...lines, ...targets].map(maskVolatile),
  };
}
