import type { Fault } from './protocol.js';

/** The injected failures, oldest first. */
export class Faults {
  readonly #active = new Set<Fault>();

  get active(): Fault[] {
    return [...this.#active];
  }

  /** Returns the function that ends this fault. */
  inject(given: Fault): () => void {
    const fault = { ...given };
    if (fault.times !== 0) this.#active.add(fault);
    return () => void this.#active.delete(fault);
  }

  clear(): void {
    this.#active.clear();
  }

  /** Returns the fault that hits this call, if any, and counts the hit. */
  take(method: string): Fault | undefined {
    const fault = this.active.find((candidate) => (candidate.method ?? method) === method);
    if (fault?.times !== undefined && --fault.times <= 0) this.#active.delete(fault);
    return fault;
  }
}
