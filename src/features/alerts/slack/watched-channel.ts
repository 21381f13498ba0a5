import { EventEmitter, once } from 'node:events';
import type { WebClient } from '@slack/web-api';
import { orAbort } from '../../../core/deadline.js';
import { formatDuration } from '../../../core/duration.js';
import { messageOf } from '../../../core/errors.js';
import type { JsonObject } from '../../../core/json.js';
import type { Clock, Log } from '../../../core/ports.js';
import { channelNameIn, type Channels } from '../../../slack/channels.js';
import type { Pacer } from '../../../slack/delivery/pacer.js';
import { refusalOf } from '../../../slack/delivery/refusal.js';
import { isChannelId } from '../../../slack/views/text.js';
import type { Cursors } from '../../../store/delivery/cursors.js';
import { eventsSince } from './missed-events.js';

interface Dependencies {
  client: WebClient;
  pacer: Pacer;
  channels: Channels;
  cursors: Cursors;
  catchUpMs: () => number;
  store: (message: JsonObject) => Promise<void>;
  clock: Clock;
  log: Log;
}

/** The channel that an event came from. */
export interface EventChannel {
  id: string;
  name?: string | undefined;
}

const READ_EVERY_MS = 60_000;
const RETRY_MS = 5000;
// The cursor stays this far back, as Slack's clock is not ours and its history lags.
const OVERLAP_MS = 60_000;
const BATCH = 250;

/** Reads one trigger channel's history, for the messages whose events never came. */
export class WatchedChannel {
  readonly #dependencies: Dependencies;
  /** `#name` or an id. */
  readonly #reference: string;
  readonly #stopping = new AbortController();
  /** Emits `named` when an event gives the id. */
  readonly #events = new EventEmitter().setMaxListeners(0);
  /** The timestamps of live messages that are already stored, for history reads to skip. */
  readonly #storedLive = new Set<number>();
  #id: string | undefined;
  #gapsNoted = 0;
  #gapsRead = 0;
  #reads: Promise<void> = Promise.resolve();
  #pause = new AbortController();
  #lastWarning: string | undefined;

  constructor(reference: string, dependencies: Dependencies) {
    this.#reference = reference;
    this.#dependencies = dependencies;
    if (isChannelId(reference)) this.#id = reference;
  }

  /** Returns the cursor. A new channel starts from now, so older posts are ignored. */
  async begin(): Promise<number> {
    const { cursors, clock } = this.#dependencies;
    const [cursor, now] = [await cursors.get(this.#cursorName), clock.now()];
    if (cursor === undefined) await cursors.move(this.#cursorName, now);
    return cursor ?? now;
  }

  /** Events may have been missed, so the history is read now. */
  noteGap(): void {
    this.#gapsNoted++;
    this.#readAgain();
  }

  get isFound(): boolean {
    return this.#id !== undefined;
  }

  /** Whether an event may be from this channel. With neither id nor name to compare, it may. */
  mayBe({ id, name }: EventChannel): boolean {
    if (this.#id) return this.#id === id;
    return name === undefined || name === channelNameIn(this.#reference);
  }

  /** Takes the channel's id from an event, which saves a search. */
  recognise(posted: EventChannel): void {
    if (this.#id || posted.name === undefined || !this.mayBe(posted)) return;
    this.#id = posted.id;
    this.#events.emit('named');
  }

  noteStored(id: string, ts: number): void {
    if (id === this.#id) this.#storedLive.add(ts);
  }

  get hasGap(): boolean {
    return this.#gapsRead < this.#gapsNoted;
  }

  /** Resolves when the history reads requested so far have settled. */
  get reads(): Promise<void> {
    return this.#reads;
  }

  get #cursorName(): string {
    return `slack:${this.#reference}`;
  }

  #readAgain(): void {
    const { clock } = this.#dependencies;
    const { signal } = this.#stopping;
    this.#reads = this.#reads.then(async () => {
      this.#pause.abort();
      if (signal.aborted) return;
      const waitMs = await this.#attempt();
      if (signal.aborted) return;
      this.#pause = new AbortController();
      clock.sleep(waitMs, this.#pause.signal).then(
        () => this.#readAgain(),
        () => {},
      );
    });
  }

  stop(): Promise<void> {
    this.#stopping.abort();
    this.#pause.abort();
    return this.#reads;
  }

  /** Reads the history once, and returns the delay before the next read. */
  async #attempt(): Promise<number> {
    const gaps = this.#gapsNoted;
    try {
      await this.#read();
      this.#gapsRead = gaps;
      this.#lastWarning = undefined;
      return READ_EVERY_MS;
    } catch (error) {
      if (this.#stopping.signal.aborted) return 0;
      const refusal = refusalOf(error, this.#reference);
      if (refusal) {
        // No events come from a channel that is closed to the bot, so there is no order to keep.
        this.#gapsRead = gaps;
        if (!isChannelId(this.#reference)) this.#id = undefined;
        this.#warnOnce(`Alerts in ${this.#reference} cannot be read`, refusal.message, refusal.fix);
        return READ_EVERY_MS;
      }
      this.#gapsNoted++;
      this.#warnOnce(`Catching up on ${this.#reference} is delayed`, messageOf(error));
      return RETRY_MS;
    }
  }

  async #read(): Promise<void> {
    const { cursors, store, clock, log } = this.#dependencies;
    const catchUpMs = this.#dependencies.catchUpMs();
    const readUntil = await this.begin();
    const now = clock.now();
    const from = Math.max(readUntil, now - catchUpMs);

    const channel = this.#id ?? (await this.#find());
    // History lists a message by when it was posted, and an edit can resolve an older one.
    const oldest = this.hasGap ? from - catchUpMs : from;
    const events = eventsSince(from, await this.#history(channel, oldest)).filter(
      ({ ts, edited }) => edited || !this.#storedLive.has(Number(ts)),
    );
    // In batches, so that an alert which is over by now is seen together with its resolve.
    for (let start = 0; start < events.length; start += BATCH) {
      this.#stopping.signal.throwIfAborted();
      const batch = events.slice(start, start + BATCH);
      await Promise.all(batch.map((event) => store({ ...event, channel })));
    }
    for (const ts of this.#storedLive)
      if (ts * 1000 < now - OVERLAP_MS) this.#storedLive.delete(ts);
    if (from > readUntil && (this.hasGap || now - readUntil > 2 * (READ_EVERY_MS + OVERLAP_MS))) {
      const [start, end] = [readUntil, from].map((at) => new Date(at).toISOString());
      log.warn(
        { from: start, until: end, fix: 'Look there yourself, or raise alerts.catch_up.' },
        `Alerts in ${this.#reference} may have been missed: the gap is longer than ${formatDuration(catchUpMs)}`,
      );
    }
    await cursors.move(this.#cursorName, Math.max(from, now - OVERLAP_MS));
  }

  async #find(): Promise<string> {
    const found = new AbortController();
    const signal = AbortSignal.any([found.signal, this.#stopping.signal]);
    const listed = await Promise.race([
      this.#dependencies.channels.idOf(this.#reference),
      once(this.#events, 'named', { signal }).then(() => ''),
    ]).finally(() => found.abort());
    return (this.#id ??= listed);
  }

  /** Slack gives the newest page first, so all are read before any is used. */
  async #history(channel: string, from: number): Promise<JsonObject[]> {
    const { client, pacer } = this.#dependencies;
    const query = { channel, oldest: (from / 1000).toFixed(6), inclusive: true, limit: 200 };
    const messages: JsonObject[] = [];
    let cursor: string | undefined;
    do {
      const page = await orAbort(this.#stopping.signal, () =>
        pacer.call('conversations.history', () =>
          client.conversations.history({ ...query, cursor }),
        ),
      );
      messages.push(...((page.messages ?? []) as JsonObject[]));
      cursor = page.response_metadata?.next_cursor;
    } while (cursor);
    return messages;
  }

  #warnOnce(what: string, cause: string, fix?: string): void {
    if (cause !== this.#lastWarning) this.#dependencies.log.warn({ cause, fix }, what);
    this.#lastWarning = cause;
  }
}
