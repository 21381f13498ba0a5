import type { Logged, PauseChanged, SystemEvent } from '../../core/events.js';
import { pausedName } from '../../core/pause.js';
import type { Actor } from '../../core/people.js';
import type { AuditRecord } from './record.js';

type Refusal = Extract<SystemEvent, { type: 'access.refused' }>;

/** The audit record of a system event: a refusal, a pause or a resume. */
export function systemRecord(seq: number, event: Logged<Refusal | PauseChanged>): AuditRecord {
  if (event.type === 'access.refused') {
    const { at, actor, action, subject, error } = event;
    return {
      ...bareRecord(`refusal-${seq}`, actor, at),
      skill_name: action === 'start' ? subject : null,
      status: 'denied',
      error,
      refused: { action, subject },
    };
  }
  const { at, by, name = null, skill, paused, reason } = event;
  const action = paused ? 'pause' : 'resume';
  return {
    ...bareRecord(`${action}-${seq}`, by, at),
    user_name: name,
    user_role: 'admin',
    inputs: reason ? { reason } : {},
    skill_name: skill,
    switched: { action, subject: pausedName(skill) },
  };
}

function bareRecord(id: string, actor: Actor, at: number): AuditRecord {
  const timestamp = new Date(at).toISOString();
  return {
    audit_id: id,
    timestamp,
    ended_at: timestamp,
    user_id: actor.id,
    user_name: null,
    user_role: null,
    origin: actor.via,
    inputs: {},
    skill_name: null,
    skill_version: null,
    skill_hash: null,
    dry_run: false,
    steps: [],
    approved_by: [],
    cancelled_by: null,
    total_cost_usd: 0,
    total_api_calls: 0,
    status: 'completed',
    error: null,
  };
}
