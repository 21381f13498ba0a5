import type { Severity } from '../../../core/alert.js';
import type { Json } from '../../../core/json.js';
import type { Card } from '../../../slack/read/card.js';
import type { Labels } from './labels.js';

/** What a vendor's format says of an alert. */
export interface Reading {
  source: string;
  isResolved: boolean;
  title: string;
  labels: Labels;
  /** What every repeat and the resolve have in common, and no other alert has. */
  identity: Json;
  /** What tells the problems of one group apart, where a post says so only of some. */
  traits?: string[];
  /** The other words of a sender with no known format. They tell alerts apart, but a resolve may lack them. */
  detail?: string[];
  /** Where the format says it other than by a label. */
  severity?: Severity | null;
  heartbeat?: boolean;
  members?: Labels[];
}

/** Undefined when the card is not in this vendor's format. */
export type Vendor = (card: Card) => Reading | undefined;

/** The lines that are not a heading. */
export function bodyOf({ lines, headings }: Card): string[] {
  const titles = new Set(headings);
  return lines.filter((line) => !titles.has(line));
}
