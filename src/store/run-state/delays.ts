import type { CallDelayed, DelayKind, Logged, RunEvent } from '../../core/events.js';

/** A call's latest wait for one kind of cause. */
export interface Delay extends Logged<CallDelayed> {
  /** When the first such wait began. A pause of the skill unsets it. */
  since?: number;
  count: number;
}

/** A run's waits for passing trouble and for policies, folded from its log. */
export class Delays {
  readonly #byKey = new Map<string, Map<DelayKind, Delay>>();
  #claimedAt = 0;

  get size(): number {
    return this.#byKey.size;
  }

  latest(key: string, kind: DelayKind): Delay | undefined {
    return this.#byKey.get(key)?.get(kind);
  }

  /** When the key's call may be tried again. */
  until(key: string): number {
    return Math.max(0, ...[...(this.#byKey.get(key)?.values() ?? [])].map(({ until }) => until));
  }

  /** The waits that no worker has yet come back from, soonest first. */
  pending(): Delay[] {
    return [...this.#byKey.values()]
      .flatMap((kinds) => [...kinds.values()])
      .filter(({ until }) => until > this.#claimedAt)
      .sort((a, b) => a.until - b.until);
  }

  apply(event: Logged<RunEvent>): void {
    switch (event.type) {
      case 'run.claimed':
        this.#claimedAt = event.at;
        return;
      case 'call.delayed':
        return this.#add(event);
      // The checks before the call have passed, so later trouble with them is new trouble.
      case 'call.started':
        this.#byKey.get(event.key)?.delete('lookup');
        this.#byKey.get(event.key)?.delete('policy');
        return;
      // Time spent waiting for a person does not count toward the retry limit.
      case 'request.opened':
        return this.#byKey.get(event.request.key.replace(/#\d+$/, ''))?.clear();
      // Time spent paused does not count either.
      case 'run.parked':
        if (!event.paused) return;
        for (const kinds of this.#byKey.values())
          for (const delay of kinds.values()) delay.since = undefined;
        return;
      case 'run.concluded':
        return this.#byKey.forEach((kinds) => kinds.clear());
      default:
        return;
    }
  }

  #add(event: Logged<CallDelayed>): void {
    const kinds = this.#byKey.get(event.key) ?? new Map<DelayKind, Delay>();
    // Any other wait comes after an answered lookup.
    if (event.kind !== 'lookup') kinds.delete('lookup');
    const latest = kinds.get(event.kind);
    // Each rule has its own longest time.
    const earlier = event.kind === 'policy' && latest?.reason !== event.reason ? undefined : latest;
    const { since = event.at, count = 0 } = continued(earlier, event.progress) ?? {};
    const progress = Math.max(event.progress ?? 0, earlier?.progress ?? 0);
    kinds.set(event.kind, { ...event, since, count: count + 1, progress });
    this.#byKey.set(event.key, kinds);
  }
}

/** The earlier waits, unless this try got further than any before it, which starts the count again. */
export function continued(earlier: Delay | undefined, progress = 0): Delay | undefined {
  return earlier && progress <= (earlier.progress ?? 0) ? earlier : undefined;
}
