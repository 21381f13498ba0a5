import type { TriggerContext } from './alert.js';
import type { RunRequested } from './events.js';
import { CRITICAL, urgencies, urgencyOf } from './urgency.js';

/** The highest priority gets a worker first. Every triggered run ranks above a person's. */
export const PRIORITY = { person: 0, critical: 1 + CRITICAL };
export const priorities = [PRIORITY.person, ...urgencies.map((_, urgency) => 1 + urgency)];

export interface QueuePosition {
  priority: number;
  /** The runs of a group share one allowance of a worker's slots. */
  group: string;
}

/** The runs that a worker has room for. */
export interface Opening {
  limit: number;
  minPriority: number;
  exceptGroups: string[];
}

export function queuePosition(
  { via, requester, skill }: RunRequested,
  trigger: TriggerContext | undefined,
): QueuePosition {
  if (via !== 'trigger') return { priority: PRIORITY.person, group: requester.id };
  const isAlert = trigger?.fingerprint && !trigger.heartbeat;
  const priority = 1 + urgencyOf({ severity: isAlert ? (trigger.severity ?? null) : 'info' });
  return { priority, group: `${skill.name}:${priority}` };
}
