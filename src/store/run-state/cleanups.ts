import type { Logged, RunEvent, StepFinished } from '../../core/events.js';
import type { RequestState } from './index.js';

/** A `finally` write that was not done, and that nobody has dismissed. */
export interface OwedCleanup {
  step: string;
  since: number;
  /** When the present series of tries began. An admin's Retry starts another. */
  triedSince: number;
  /** The latest failure. Absent for a write that format 2 left in doubt. */
  failure?: StepFinished;
  /** The admins' latest request, until its answer has been acted on. */
  request?: RequestState;
}

/** A run's owed clean-ups, folded from its log. */
export class Cleanups {
  readonly #byStep = new Map<string, OwedCleanup>();

  get owed(): OwedCleanup[] {
    return [...this.#byStep.values()];
  }

  of(step: string): OwedCleanup | undefined {
    return this.#byStep.get(step);
  }

  /** Keeps the run state's own request object, whose status changes when it is answered. */
  asked(request: RequestState): void {
    this.#open(request.step, request.openedAt).request = request;
  }

  apply(event: Logged<RunEvent>): void {
    if (event.type === 'run.ended') this.#byStep.clear();
    if (event.type === 'step.finished') {
      if (event.owed) this.#open(event.step, event.at).failure = event;
      else this.#byStep.delete(event.step);
    } else if (event.type === 'step.reopened' || event.type === 'call.started') {
      const cleanup = this.of(event.step);
      const isAnswer = event.type === 'call.started' || event.request;
      if (cleanup?.request?.status !== 'retry' || !isAnswer) return;
      // A Retry that came while a try was starting is that try, so nothing is sent twice for it.
      cleanup.request = undefined;
      cleanup.triedSince = event.at;
    }
  }

  #open(step: string, at: number): OwedCleanup {
    const cleanup = this.of(step) ?? { step, since: at, triedSince: at };
    this.#byStep.set(step, cleanup);
    return cleanup;
  }
}
