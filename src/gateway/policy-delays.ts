import { formatDuration, MINUTE_MS } from '../core/duration.js';
import { SkillrailError } from '../core/errors.js';
import type { CallRecord } from '../core/events.js';
import type { Clock } from '../core/ports.js';
import type { RunScope, Waiting } from './call.js';
import type { MatchedDelay } from './policies.js';
import { wait } from './waits.js';

// Nothing says when a condition will stop matching, so it is polled with backoff.
const SHORTEST_WAIT_MS = 5000;
const LONGEST_WAIT_MS = 5 * MINUTE_MS;

/** Delays a call while a `DELAY` rule matches, up to the longest `max_delay` among them. */
export function heldByPolicy(
  clock: Clock,
  run: RunScope,
  record: CallRecord,
  holds: MatchedDelay[],
): Waiting | undefined {
  const { requested, delays } = run.journal.state;
  const [hold] = holds.toSorted((a, b) => b.maxDelayMs - a.maxDelayMs);
  if (!hold || (requested.dryRun && record.effect === 'write')) return undefined;

  const { policy, reason, maxDelayMs } = hold;
  if (requested.unattended) {
    const message = `The policy "${policy}" delays this call, and this run cannot wait: ${reason}`;
    throw new SkillrailError('limit_exceeded', message);
  }
  const { key, step } = record;
  const now = clock.now();
  const why = `delayed by the policy "${policy}": ${reason.replace(/\.$/, '')}`;
  const latest = delays.latest(key, 'policy');
  const earlier = latest?.reason === why ? latest : undefined;
  const heldMs = now - (earlier?.since ?? now);
  if (heldMs >= maxDelayMs) {
    throw new SkillrailError(
      'limit_exceeded',
      `The policy "${policy}" has delayed this call for its longest time, ${formatDuration(maxDelayMs)}: ${reason}`,
      { fix: 'Try again later, or raise the rule\'s "max_delay".' },
    );
  }

  if (!earlier) run.journal.note({ type: 'call.held', ...record });
  const waitMs = Math.min(Math.max(heldMs / 10, SHORTEST_WAIT_MS), LONGEST_WAIT_MS);
  return wait(run, {
    type: 'call.delayed',
    key,
    step,
    kind: 'policy',
    reason: why,
    until: now + Math.ceil(Math.min(waitMs, maxDelayMs - heldMs)),
  });
}
