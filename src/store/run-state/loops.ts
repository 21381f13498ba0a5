import type { ItemFinished, Logged, LoopStarted, RunEvent } from '../../core/events.js';

export interface LoopState extends LoopStarted {
  /** By index. */
  finished: Map<number, ItemFinished>;
}

/** How far each `for_each` of a run has got. */
export class Loops {
  readonly #byKey = new Map<string, LoopState>();

  get(key: string): LoopState | undefined {
    return this.#byKey.get(key);
  }

  apply(event: Logged<RunEvent>): void {
    if (event.type === 'loop.started')
      this.#byKey.set(event.key, { ...event, finished: new Map() });
    if (event.type === 'item.finished') this.get(event.key)?.finished.set(event.index, event);
    if (event.type === 'step.reopened') this.#reopen(event.step);
  }

  /** Reopens the loop's failed items. An empty list is evaluated again, as an earlier step may have been missing. */
  #reopen(key: string): void {
    const loop = this.get(key);
    if (loop?.total === 0) this.#byKey.delete(key);
    for (const [index, { error }] of loop?.finished ?? []) if (error) loop?.finished.delete(index);
  }
}
