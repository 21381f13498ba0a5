import { HOUR_MS } from '../../core/duration.js';
import { explain, toRunError } from '../../core/errors.js';
import { startAutomaticFixes } from './automatic-fixes.js';
import { startWaitingAlerts } from './backlog.js';
import { hearAlert } from './hear.js';
import type { AlertParts } from './parts.js';
import { resolvePages } from './resolve-pages.js';
import type { InboxEntry } from './store/inbox.js';
import type { Heard } from './store/intake.js';
import { forgetOldKeptAlerts, releaseKeptAlerts } from './withheld.js';

const PAGE = 500;

/** Acts on stored alerts: starts their runs, and resolves their pages. */
export class InboxWorker {
  readonly #parts: AlertParts;
  #forgetAt = 0;

  constructor(parts: AlertParts) {
    this.#parts = parts;
  }

  /** One pass. Never rejects: what fails is logged, and waits for the next pass. */
  async work(): Promise<void> {
    await this.#attempt('The inbox', () => this.#workOnInbox());
    await this.#attempt('The resolve of a page', () => resolvePages(this.#parts));
  }

  async #workOnInbox(): Promise<void> {
    const { store, clock } = this.#parts;
    // What is stuck in the inbox may be the resolve of an alert that is kept.
    if ((await this.#drain()) && (await releaseKeptAlerts(this.#parts))) await this.#drain();
    if (clock.monotonic() < this.#forgetAt) return;
    this.#forgetAt = clock.monotonic() + HOUR_MS;
    await store.inbox.forgetOld();
    await store.alerts.forgetOld();
    await forgetOldKeptAlerts(this.#parts);
  }

  /**
   * In order within each channel, so that a resolve never overtakes its alert. One stuck channel
   * holds up no other. True when nothing had to wait.
   */
  async #drain(): Promise<boolean> {
    const { store } = this.#parts;
    const stuck = new Set<string>();
    let page: InboxEntry[] = [];
    do {
      page = await store.inbox.waiting(page.at(-1)?.number ?? 0, PAGE);
      for (const lane of new Set(page.map(laneOf))) {
        const entries = page.filter((entry) => laneOf(entry) === lane);
        if (
          !stuck.has(lane) &&
          !(await this.#attempt(`An alert from ${lane}`, () => this.#handle(entries)))
        )
          stuck.add(lane);
      }
      for (const skill of await store.alertQueue.skills())
        await this.#attempt(`An alert for /${skill}`, () => startWaitingAlerts(this.#parts, skill));
    } while (page.length === PAGE);
    return stuck.size === 0;
  }

  /** The alerts share a commit. Those before one that has to wait go ahead. */
  async #handle(entries: InboxEntry[]): Promise<void> {
    const parts = this.#parts;
    const heard: Heard[] = [];
    try {
      for (const entry of entries) {
        const { arrival } = entry;
        if (arrival.kind === 'alert') heard.push(await hearAlert(parts, entry, arrival));
        else await startAutomaticFixes(parts, entry, arrival.run);
      }
    } finally {
      if (heard.length > 0) await parts.store.alerts.absorb(heard);
    }
  }

  async #attempt(what: string, work: () => Promise<void>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      this.#parts.log.warn({ error: explain(toRunError(error)) }, `${what} has to wait`);
      return false;
    }
  }
}

function laneOf({ id, arrival }: InboxEntry): string {
  return arrival.kind === 'alert' ? (arrival.slack?.channel ?? 'a webhook') : id;
}
