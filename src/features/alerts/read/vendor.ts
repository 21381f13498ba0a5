import type { Severity } from '../../../core/alert.js';
import type { Json } from '../../../core/json.js';
import type { Card } from '../../../slack/read/card.js';
import type { Labels } from './labels.js';

/** An alert as parsed from one vendor's format. */
export interface ParsedAlert {
  source: string;
  isResolved: boolean;
  title: string;
  labels: Labels;
  /** Shared by an alert's repeats and its resolve, and by no other alert. */
  identity: Json;
  /** Values that tell a group's problems apart. A post may give only some of them. */
  traits?: string[];
  /** An unknown sender's remaining words. They tell alerts apart, but a resolve may lack them. */
  detail?: string[];
  /** Overrides the severity label. */
  severity?: Severity | null;
  heartbeat?: boolean;
  members?: Labels[];
}

/** Undefined when the card is not in this vendor's format. */
export type Vendor = (card: Card) => ParsedAlert | undefined;

/** The lines that are not a heading. */
export function bodyOf({ lines, headings }: Card): string[] {
  const titles = new Set(headings);
  return lines.filter((line) => !titles.has(line));
}
