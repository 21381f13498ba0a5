import type { Child } from './child.js';

const RETIRE_AFTER_MS = 60_000;

const byEntry = new Map<string, IdleChildren<unknown, unknown>>();

/** Child processes that wait for their next request. Each is killed after a minute without one. */
export class IdleChildren<Request, Reply> {
  readonly #timers = new Map<Child<Request, Reply>, NodeJS.Timeout>();

  /** The one set that this process keeps for an entry file. */
  static sharedFor<Request, Reply>({ href }: URL): IdleChildren<Request, Reply> {
    if (!byEntry.has(href)) byEntry.set(href, new IdleChildren());
    return byEntry.get(href) as IdleChildren<Request, Reply>;
  }

  add(child: Child<Request, Reply>): void {
    this.#timers.set(child, setTimeout(() => this.#retire(child), RETIRE_AFTER_MS).unref());
  }

  /** Takes the most recently used child, so that the others can retire after a burst. */
  take(): Child<Request, Reply> | undefined {
    const child = [...this.#timers.keys()].findLast(({ isAlive }) => isAlive);
    if (child) this.#remove(child);
    return child;
  }

  killAll(): void {
    for (const child of this.#timers.keys()) this.#retire(child);
  }

  #retire(child: Child<Request, Reply>): void {
    this.#remove(child);
    child.kill();
  }

  #remove(child: Child<Request, Reply>): void {
    clearTimeout(this.#timers.get(child));
    this.#timers.delete(child);
  }
}
