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

/** A request that has taken this long is saved, in time to say so in its acknowledgement. */
const SAVE_AFTER_MS = 1000;
const LAST_CHANCE_MS = 300;
/** How long the requests of a process that died stay untouched. */
export const HOLD_MS = 6000;

const NOT_ACCEPTED_YET =
  'Not accepted yet: your roles are still being checked. If nothing follows in a minute, try again.';

interface Dependencies {
  held: HeldRequests<Body>;
  config: () => Config;
  clock: Clock;
  log: Log;
}

interface InHand {
  body: Body;
  receivedAt: number;
  /** Ends the timer that saves it. Absent while it is not known to be meant for the bot. */
  timer?: AbortController;
  saving?: Promise<boolean>;
  /** The bot stopped waiting for Slack, so the next process has to take it up. */
  isLeft?: boolean;
}

/** Keeps each slow request from Slack in the store until it is answered, so that a kill loses none. */
export class Keeper {
  readonly #dependencies: Dependencies;
  readonly #inHand = new Map<string, InHand>();

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** A saved request whose handling throws stays in the store, and is taken up again. */
  async receive(request: ReceiverEvent, handle: () => Promise<void>): Promise<void> {
    const body = request.body as Body;
    const key = keyOf(body);
    if (!key) return handle();
    const first = this.#inHand.get(key);
    if (first) return (await first.saving) ? request.ack() : handle();
    const entry = { body, receivedAt: this.#dependencies.clock.now() };
    return this.#holding(key, entry, () => {
      // Most messages are only talk, so a listener has to say that one is meant for the bot.
      if (!body.event) this.saveIfSlow(key);
      return handle();
    });
  }

  /** For a request that was taken from the store. */
  async resume(
    key: string,
    body: Body,
    receivedAt: number,
    handle: () => Promise<void>,
  ): Promise<void> {
    if (this.#inHand.has(key)) return;
    const entry = { body, receivedAt, timer: new AbortController(), saving: Promise.resolve(true) };
    return this.#holding(key, entry, handle);
  }

  saveIfSlow(key: string): void {
    const entry = this.#inHand.get(key);
    if (!entry || entry.timer) return;
    entry.timer = new AbortController();
    this.#dependencies.clock.sleep(SAVE_AFTER_MS, entry.timer.signal).then(
      () => this.#save(key, entry),
      () => {},
    );
  }

  receivedAt(key: string): number {
    return this.#inHand.get(key)?.receivedAt ?? this.#dependencies.clock.now();
  }

  /** Whether a slow request is safe, and what to tell its sender. A form's id stands for its latest submission. */
  async standing(key: string): Promise<{ isSaved: boolean; words: string }> {
    const { clock, config } = this.#dependencies;
    const isOfForm = ({ body }: InHand): boolean => objectOf(body.view).id === key;
    const { saving } = this.#inHand.get(key) ?? [...this.#inHand.values()].findLast(isOfForm) ?? {};
    const isSaved =
      !!saving && (await settlesWithin(clock, LAST_CHANCE_MS, saving)) && (await saving);
    const limit = formatDuration(config().limits.lookup_time * 1000);
    const words = `Waiting for Slack to say what your roles are. Your request is saved, and goes on by itself if Slack answers within ${limit}.`;
    return { isSaved, words: isSaved ? words : NOT_ACCEPTED_YET };
  }

  /** For a bot that is stopping. Gives the error with which to end a wait. */
  async leaveAll(): Promise<SkillrailError> {
    const entries = [...this.#inHand].filter(([, { timer }]) => timer);
    for (const [, entry] of entries) entry.isLeft = true;
    const saved = await Promise.all(entries.map(([key, entry]) => this.#save(key, entry)));
    const fix = saved.includes(false)
      ? 'If nothing follows once it is back, try again.'
      : 'Your request is saved, and goes on once both are back.';
    const message = 'Skillrail is restarting, and Slack has not said what your roles are.';
    return new SkillrailError('unavailable', message, { fix });
  }

  /** Keeps other processes off the saved requests that are in hand here. */
  renew(): Promise<void> {
    const keys = [...this.#inHand].flatMap(([key, { saving }]) => (saving ? key : []));
    return this.#dependencies.held.postpone(keys, HOLD_MS);
  }

  async #holding(key: string, entry: InHand, handle: () => Promise<void>): Promise<void> {
    const { held } = this.#dependencies;
    this.#inHand.set(key, entry);
    try {
      await handle().finally(() => entry.timer?.abort(null));
      if (await entry.saving) await (entry.isLeft ? held.postpone([key], 0) : held.remove(key));
    } finally {
      this.#inHand.delete(key);
    }
  }

  #save(key: string, entry: InHand): Promise<boolean> {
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
