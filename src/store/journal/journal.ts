import type { Logged, RunEvent } from '../../core/events.js';
import type { Hash } from '../../core/hash.js';
import type { Json } from '../../core/json.js';
import type { Clock } from '../../core/ports.js';
import { bytesBlob, jsonBlob, parseBlob, type Blob, type Blobs } from '../log/blobs.js';
import type { RunState } from '../run-state/index.js';
import type { Change, Committed } from './change.js';
import type { Lease } from './lease.js';

/** Called with each event once it is on disk. */
export type Observer = (event: Logged<RunEvent>, run: RunState) => void;

const SOON_MS = 100;
/** A smaller gap between the two clocks is only drift. */
const SMALLEST_JUMP_MS = 1000;

/** Writes one run's events to the log, and keeps its folded state in step. */
export class Journal {
  readonly state: RunState;
  readonly #lease: Lease;
  readonly #blobs: Blobs;
  readonly #clock: Clock;
  readonly #observe: Observer | undefined;
  readonly #kept = new Map<Hash, Uint8Array>();
  #events: Logged<RunEvent>[] = [];
  #unsaved: Blob[] = [];
  /** Commits go one at a time, and after one fails all fail: the state is then ahead of the log. */
  #last: Promise<unknown> = Promise.resolve();
  #soon: NodeJS.Timeout | undefined;
  /** How far the time of day was ahead of the monotonic clock at the last event. */
  #clockOffset: number;

  constructor(state: RunState, lease: Lease, blobs: Blobs, clock: Clock, observe?: Observer) {
    this.state = state;
    this.#lease = lease;
    this.#blobs = blobs;
    this.#clock = clock;
    this.#observe = observe;
    this.#clockOffset = clock.now() - clock.monotonic();
  }

  /** Buffers an event for the next commit. Use it alone only for what a restart would work out again. */
  note(event: RunEvent): void {
    this.#noteClockJump();
    const logged = { ...event, at: this.#clock.now() };
    this.#events.push(logged);
    this.state.apply(logged);
  }

  /** Stores a value with the next commit. */
  keep(value: Json | object): Hash {
    return this.#add(jsonBlob(value));
  }

  keepBytes(content: Uint8Array): Hash {
    return this.#add(bytesBlob(content));
  }

  async read<T = Json>(hash: Hash): Promise<T> {
    return parseBlob<T>(await this.readBytes(hash));
  }

  async readBytes(hash: Hash): Promise<Uint8Array> {
    return this.#kept.get(hash) ?? this.#blobs.bytes(hash);
  }

  /**
   * Makes the buffered events durable, together with a change. `veto` runs when no other commit is
   * under way, so steps running side by side cannot both be given the last of a budget.
   */
  commit(change?: Change): Promise<Committed>;
  commit<V>(change: Change, veto: () => V | undefined): Promise<Committed & { veto?: V }>;
  commit<V>(
    change: Change = { kind: 'append' },
    veto?: () => V | undefined,
  ): Promise<Committed & { veto?: V }> {
    const committing = this.#last.then(async () => {
      this.#noteClockJump();
      const objection = veto?.();
      if (objection !== undefined) return { added: [], veto: objection };
      const entry = { events: this.#events, blobs: this.#unsaved };
      [this.#events, this.#unsaved] = [[], []];
      clearTimeout(this.#soon);
      this.#soon = undefined;
      const committed = await this.#lease.commit(entry, change);
      for (const event of committed.added) this.state.apply(event);
      for (const event of [...entry.events, ...committed.added]) this.#observe?.(event, this.state);
      return committed;
    });
    this.#last = committing;
    return committing;
  }

  /** Commits the buffered events shortly, unless another commit takes them first. */
  commitSoon(abandoned: AbortSignal): void {
    this.#soon ??= setTimeout(() => {
      // If it fails, so does the next commit, which is waited for.
      if (!abandoned.aborted) this.commit().catch(() => undefined);
    }, SOON_MS).unref();
  }

  #noteClockJump(): void {
    const offset = this.#clock.now() - this.#clock.monotonic();
    const ms = Math.round(offset - this.#clockOffset);
    this.#clockOffset = offset;
    if (ms >= SMALLEST_JUMP_MS) this.note({ type: 'clock.jumped', ms });
  }

  #add(blob: Blob): Hash {
    if (!this.#kept.has(blob.hash)) this.#unsaved.push(blob);
    this.#kept.set(blob.hash, blob.content);
    return blob.hash;
  }
}
