import type { AnswerTraced, RunEvent } from '../../core/events.js';

/** The traces of a run's model answers, folded from its log. */
export class Traces {
  readonly #byKey = new Map<string, AnswerTraced>();
  /** By step, or by item of a loop. */
  readonly #current = new Map<string, AnswerTraced>();

  apply(event: RunEvent): void {
    if (event.type === 'answer.traced') {
      this.#byKey.set(event.key, event);
      // A revision for a later step's review has that step's key, and counts only once all of it has worked.
      const [pass = ''] = event.key.split('/');
      if (pass.split('[')[0] === event.step) this.#current.set(pass, event);
    } else if (event.type === 'step.revised') {
      const revision = this.all().findLast(({ step }) => step === event.step);
      if (revision) this.#current.set(event.step, revision);
    }
  }

  get(key: string): AnswerTraced | undefined {
    return this.#byKey.get(key);
  }

  /** Oldest first, with the drafts that a review has since replaced. */
  all(): AnswerTraced[] {
    return [...this.#byKey.values()];
  }

  /** The latest for each step, or each item of a loop. */
  current(): AnswerTraced[] {
    return [...this.#current.values()];
  }
}
