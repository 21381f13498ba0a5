import type { ReceiverEvent } from '@slack/bolt';
import type { Config } from '../../catalog/index.js';
import { formatDuration } from '../../core/duration.js';
import { messageOf, SkillrailError } from '../../core/errors.js';
import type { Clock, Log } from '../../core/ports.js';
import { Secrets } from '../../core/secrets/index.js';
import type { HeldRequests } from '../../store/delivery/held-requests.js';
import { objectOf } from '../read/loose.js';
import { settlesWithin } from '../settles-within.js';
import { keyOf, storable, type Body } from './body.js';

/** A request is saved after this long, early enough for its acknowledgement to say so. */
const SAVE_AFTER_MS = 1000;
const SAVE_WAIT_MS = 300;
/** How long a dead process's requests wait before another process takes them. */
export const HOLD_MS = 6000;

const NOT_ACCEPTED_YET =
  'Not accepted yet: your roles are still being checked. If nothing follows in a minute, try again.';

interface Dependencies {
  held: HeldRequests<Body>;
  config: () => Config;
  clock: Clock;
  log: Log;
}

interface Entry {
  body: Body;
  receivedAt: number;
  /** Cancels the save timer. Absent until the request is known to be meant for the bot. */
  timer?: AbortController;
  saving?: Promise<boolean>;
  /** The bot is stopping, so the next process must resume the request. */
  isHandedOver?: boolean;
}

/** Saves each slow Slack request in the store until it is answered, so that a kill loses none. */
export class InFlightRequests {
  readonly #dependencies: Dependencies;
  readonly #inFlight = new Map<string, Entry>();

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** If `handle` throws, a saved request stays in the store and is resumed later. */
  async receive(request: ReceiverEvent, handle: () => Promise<void>): Promise<void> {
    const body = request.body as Body;
    const key = keyOf(body);
    if (!key) return handle();
    const first = this.#inFlight.get(key);
    if (first) return (await first.saving) ? request.ack() : handle();
    const entry = { body, receivedAt: this.#dependencies.clock.now() };
    return this.#holding(key, entry, () => {
      // Most messages are not for the bot, so for events a listener calls `saveIfSlow`.
      if (!body.event) this.saveIfSlow(key);
      return handle();
    });
  }

  /** Handles a request that was loaded from the store. */
  async resume(
    key: string,
    body: Body,
    receivedAt: number,
    handle: () => Promise<void>,
  ): Promise<void> {
    if (this.#inFlight.has(key)) return;
    const entry = { body, receivedAt, timer: new AbortController(), saving: Promise.resolve(true) };
    return this.#holding(key, entry, handle);
  }

  saveIfSlow(key: string): void {
    const entry = this.#inFlight.get(key);
    if (!entry || entry.timer) return;
    entry.timer = new AbortController();
    this.#dependencies.clock.sleep(SAVE_AFTER_MS, entry.timer.signal).then(
      () => this.#save(key, entry),
      () => {},
    );
  }

  receivedAt(key: string): number {
    return this.#inFlight.get(key)?.receivedAt ?? this.#dependencies.clock.now();
  }

  /** Whether a slow request is saved, and what to tell its sender. `key` may be a form's view id. */
  async standing(key: string): Promise<{ isSaved: boolean; words: string }> {
    const { clock, config } = this.#dependencies;
    const isOfForm = ({ body }: Entry): boolean => objectOf(body.view).id === key;
    const { saving } =
      this.#inFlight.get(key) ?? [...this.#inFlight.values()].findLast(isOfForm) ?? {};
    const isSaved =
      !!saving && (await settlesWithin(clock, SAVE_WAIT_MS, saving)) && (await saving);
    const limit = formatDuration(config().limits.lookup_time * 1000);
    const words = `Waiting for Slack to say what your roles are. Your request is saved, and goes on by itself if Slack answers within ${limit}.`;
    return { isSaved, words: isSaved ? words : NOT_ACCEPTED_YET };
  }

  /** At shutdown, saves the requests for the next process. Returns the error that ends their waits. */
  async handOver(): Promise<SkillrailError> {
    const entries = [...this.#inFlight].filter(([, { timer }]) => timer);
    for (const [, entry] of entries) entry.isHandedOver = true;
    const saved = await Promise.all(entries.map(([key, entry]) => this.#save(key, entry)));
    const fix = saved.includes(false)
      ? 'If nothing follows once it is back, try again.'
      : 'Your request is saved, and goes on once both are back.';
    const message = 'Skillrail is restarting, and Slack has not said what your roles are.';
    return new SkillrailError('unavailable', message, { fix });
  }

  /** Extends the hold on this process's saved requests, so that no other takes them. */
  renew(): Promise<void> {
    const keys = [...this.#inFlight].flatMap(([key, { saving }]) => (saving ? key : []));
    return this.#dependencies.held.postpone(keys, HOLD_MS);
  }

  async #holding(key: string, entry: Entry, handle: () => Promise<void>): Promise<void> {
    const { held } = this.#dependencies;
    this.#inFlight.set(key, entry);
    try {
      await handle().finally(() => entry.timer?.abort(null));
      if (await entry.saving)
        await (entry.isHandedOver ? held.postpone([key], 0) : held.remove(key));
    } finally {
      this.#inFlight.delete(key);
    }
  }

  #save(key: string, entry: Entry): Promise<boolean> {
    const { held, config, log } = this.#dependencies;
    const { secrets, limits } = config();
    return (entry.saving ??= held
      .add(
        { id: key, receivedAt: entry.receivedAt, data: storable(entry.body, new Secrets(secrets)) },
        { key, dueInMs: HOLD_MS, most: limits.queued_runs },
      )
      .then(
        () => true,
        (error: unknown) => {
          log.error({ error: messageOf(error) }, 'A waiting request could not be saved');
          return false;
        },
      ));
  }
}
