import type { Alert } from './alert.js';

/** Least urgent first. The store keeps indexes into this list, so only append to it. */
export const urgencies = ['info', 'warning', 'error', 'unknown', 'critical'] as const;

export const UNKNOWN = urgencies.indexOf('unknown');
export const CRITICAL = urgencies.indexOf('critical');

/** Orders a backlog of alerts. */
export function urgencyOf({ severity }: Pick<Alert, 'severity'>): number {
  return urgencies.indexOf(severity ?? 'unknown');
}

/** An alert of unknown severity pages as critical, so the two share a level. */
export function pageLevel(urgency: number): number {
  return Math.min(urgency, UNKNOWN);
}
