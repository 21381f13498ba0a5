import type { RunError } from '../../core/errors.js';
import type { RunEvent } from '../../core/events.js';

const PROGRESS: RunEvent['type'][] = [
  'call.finished',
  'call.failed',
  'item.finished',
  'step.finished',
];

/** How often a run was claimed from a worker that never let it go, and what is known of why. */
export class Interruptions {
  /** Interruptions since the run last waited. */
  count = 0;
  /** Interruptions since the run last finished a call, item or step. */
  withoutProgress = 0;
  /** The times that the run was seen to crash its process. */
  readonly crashes: { error: RunError; inFinally: boolean }[] = [];
  #isHeld = false;
  #isConcluded = false;

  apply(event: RunEvent): void {
    if (PROGRESS.includes(event.type)) this.withoutProgress = 0;
    if (event.type === 'run.concluded') this.#isConcluded = true;
    if (event.type === 'run.crashed')
      this.crashes.push({ error: event.error, inFinally: this.#isConcluded });
    // A Retry gives `finally` its chances again, and the run stays a suspect.
    if (event.type === 'request.voted' && event.vote.choice === 'retry')
      for (const crash of this.crashes) crash.inFinally = false;
    if (event.type === 'run.parked')
      [this.count, this.withoutProgress, this.#isHeld] = [0, 0, false];
    if (event.type !== 'run.claimed') return;
    if (this.#isHeld)
      [this.count, this.withoutProgress] = [this.count + 1, this.withoutProgress + 1];
    this.#isHeld = true;
  }
}
