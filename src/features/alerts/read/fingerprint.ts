import { sha256 } from '../../../core/hash.js';
import type { Labels } from './labels.js';
import type { ParsedAlert } from './vendor.js';

/** Keeps a fingerprint within the 255 characters of a pager's dedup key. */
const MAX_TRAITS = 16;

const short = (text: string): string => sha256(text).slice(0, 8);

/** `group.trait.trait~detail`, so that `alertsResolvedBy` can compare the alerts of one group. */
export function fingerprintOf({
  source,
  identity,
  traits = [],
  detail,
}: Pick<ParsedAlert, 'source' | 'identity' | 'traits' | 'detail'>): string {
  const marks = [...new Set(traits)].map(short).sort();
  // Ignores the source when there is detail: any sender's `[RESOLVED]` title parses as Alertmanager's.
  const group = sha256(JSON.stringify([detail ? 'unknown' : source, identity])).slice(0, 32);
  const head = [group, ...marks.slice(0, MAX_TRAITS)].join('.');
  const rest = [...marks.slice(MAX_TRAITS), ...(detail ?? [])];
  if (rest.length > 0) return `${head}~${short(JSON.stringify(rest))}`;
  return detail ? `${head}~` : head;
}

export function sorted(labels: Labels): string[] {
  return Object.entries(labels)
    .map((pair) => JSON.stringify(pair))
    .sort();
}
