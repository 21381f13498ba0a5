import { EventEmitter, once } from 'node:events';
import { orAbort } from '../core/deadline.js';
import type { SkillrailError } from '../core/errors.js';
import type { Clock, Log } from '../core/ports.js';
import type { TokenName } from './setup/credentials.js';
import { setupFailure } from './setup/failures.js';

const LONGEST_BACKOFF_MS = 15_000;

/** Retries until Slack answers, and reports the connection's state. */
export class Connection {
  /** Resolves once the connection is open, or a first try has failed. */
  readonly tried: Promise<unknown>;
  /** Resolves if a token or certificate fails before the first connection. Retrying cannot help. */
  readonly refused: Promise<SkillrailError>;
  readonly #news = new EventEmitter();
  readonly #stopping = new AbortController();
  readonly #clock: Clock;
  readonly #log: Log;
  #hasOpened = false;

  constructor({ clock, log }: { clock: Clock; log: Log }) {
    this.#clock = clock;
    this.#log = log;
    this.tried = once(this.#news, 'tried');
    this.refused = once(this.#news, 'refused').then(([error]) => error as SkillrailError);
  }

  get hasOpened(): boolean {
    return this.#hasOpened;
  }

  noteOpen(): void {
    this.#hasOpened = true;
    this.#log.info({}, 'Connected to Slack');
    this.#news.emit('tried');
  }

  noteTrouble(cause: string, fix: string | undefined): void {
    this.#log.warn({ cause, fix }, 'Slack cannot be reached, and will be tried again');
    this.#news.emit('tried');
  }

  /** Undefined if the token is refused, or the bot stops, before Slack has answered. */
  async keepTrying<T>(token: TokenName, call: () => Promise<T>): Promise<T | undefined> {
    const { signal } = this.#stopping;
    for (let waitMs = 1000; !signal.aborted; waitMs = Math.min(waitMs * 2, LONGEST_BACKOFF_MS)) {
      try {
        return await orAbort(signal, call);
      } catch (caught) {
        if (signal.aborted) break;
        const error = setupFailure(caught, token);
        const isMisconfigured =
          error.code === 'not_configured' || (error.code === 'unavailable' && !error.isTransient);
        if (isMisconfigured && !this.#hasOpened) {
          this.#news.emit('refused', error);
          break;
        }
        this.noteTrouble(error.message, error.fix);
        await this.#clock.sleep(Math.max(waitMs, error.retryAfterMs ?? 0), signal).catch(() => {});
      }
    }
    return undefined;
  }

  stop(): void {
    this.#stopping.abort();
  }
}
