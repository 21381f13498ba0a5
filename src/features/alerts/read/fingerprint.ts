import { sha256 } from '../../../core/hash.js';
import type { Labels } from './labels.js';
import type { Reading } from './vendor.js';

/** A pager's dedup key holds 255 characters. */
const MOST_TRAITS = 16;

const short = (text: string): string => sha256(text).slice(0, 8);

/** `group.trait.trait~detail`, so that `alertsResolvedBy` can compare the alerts of one group. */
export function fingerprintOf({
  source,
  identity,
  traits = [],
  detail,
}: Pick<Reading, 'source' | 'identity' | 'traits' | 'detail'>): string {
  const marks = [...new Set(traits)].map(short).sort();
  // A `[RESOLVED]` title passes for Alertmanager's, though its alert was some other sender's.
  const group = sha256(JSON.stringify([detail ? 'unknown' : source, identity])).slice(0, 32);
  const head = [group, ...marks.slice(0, MOST_TRAITS)].join('.');
  const rest = [...marks.slice(MOST_TRAITS), ...(detail ?? [])];
  if (rest.length > 0) return `${head}~${short(JSON.stringify(rest))}`;
  return detail ? `${head}~` : head;
}

export function sorted(labels: Labels): string[] {
  return Object.entries(labels)
    .map((pair) => JSON.stringify(pair))
    .sort();
}
