import { HOUR_MS } from '../../core/duration.js';
import { explain, toRunError } from '../../core/errors.js';
import { startAutomaticFixes } from './automatic-fixes.js';
import { startWaitingAlerts } from './backlog.js';
import { matchEntry } from './match-entry.js';
import type { AlertParts } from './parts.js';
import { resolvePages } from './resolve-pages.js';
import type { InboxEntry } from './store/inbox.js';
import type { MatchedEntry } from './store/intake.js';
import { releaseKeptAlerts } from './withheld.js';

const PAGE = 500;

/** Acts on stored alerts: starts their runs, and resolves their pages. */
export class InboxWorker {
  readonly #parts: AlertParts;
  #cleanUpAt = 0;

  constructor(parts: AlertParts) {
    this.#parts = parts;
  }

  /** Runs one pass. Never rejects: a failure is logged and retried on the next pass. */
  async work(): Promise<void> {
    await this.#attempt('The inbox', () => this.#workOnInbox());
    await this.#attempt('The resolve of a page', () => resolvePages(this.#parts));
  }

  async #workOnInbox(): Promise<void> {
    const { store, clock } = this.#parts;
    // Kept alerts wait for a drained inbox, since a stuck entry may be their resolve.
    if ((await this.#drain()) && (await releaseKeptAlerts(this.#parts))) await this.#drain();
    if (clock.monotonic() < this.#cleanUpAt) return;
    this.#cleanUpAt = clock.monotonic() + HOUR_MS;
    await store.inbox.deleteOld();
    await store.alerts.deleteOld();
    await store.keptAlerts.deleteOld();
  }

  /**
   * Handles entries in order per channel, so that no resolve overtakes its alert. A stuck channel
   * blocks no other. Returns true if none was stuck.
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

  /** Commits the alerts together. If an entry throws, the alerts before it are still committed. */
  async #handle(entries: InboxEntry[]): Promise<void> {
    const parts = this.#parts;
    const matched: MatchedEntry[] = [];
    try {
      for (const entry of entries) {
        const { arrival } = entry;
        if (arrival.kind === 'alert') matched.push(await matchEntry(parts, entry, arrival));
        else await startAutomaticFixes(parts, entry, arrival.run);
      }
    } finally {
      if (matched.length > 0) await parts.store.alerts.apply(matched);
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
