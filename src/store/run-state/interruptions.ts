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
  /** Since it last waited. */
  count = 0;
  /** Of those, the ones since it last finished anything. */
  fruitless = 0;
  /** The times that it was seen to take its process down. */
  readonly crashes: { error: RunError; inFinally: boolean }[] = [];
  #isHeld = false;
  #isConcluded = false;

  apply(event: RunEvent): void {
    if (PROGRESS.includes(event.type)) this.fruitless = 0;
    if (event.type === 'run.concluded') this.#isConcluded = true;
    if (event.type === 'run.crashed')
      this.crashes.push({ error: event.error, inFinally: this.#isConcluded });
    // A Retry gives `finally` its chances again, and the run stays a suspect.
    if (event.type === 'request.voted' && event.vote.choice === 'retry')
      for (const crash of this.crashes) crash.inFinally = false;
    if (event.type === 'run.parked') [this.count, this.fruitless, this.#isHeld] = [0, 0, false];
    if (event.type !== 'run.claimed') return;
    if (this.#isHeld) [this.count, this.fruitless] = [this.count + 1, this.fruitless + 1];
    this.#isHeld = true;
  }
}
