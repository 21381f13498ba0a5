import { SkillrailError } from '../core/errors.js';
import { Child } from './child.js';

const DEFAULT_MAX = 4;
const RETIRE_AFTER_MS = 60_000;

/**
 * The URL of a child's built entry file, such as `render/child`. Node cannot run the source, so the
 * file is in `dist` even when the caller runs from `src`.
 */
export function childEntry(name: string): URL {
  return new URL(`../../dist/sandbox/${name}.js`, import.meta.url);
}

/**
 * Runs work that may block or never end in child processes, which can always be killed. The entry
 * file calls `serve`. Messages are structured clones, so they may hold bytes and bigints.
 */
export class ChildPool<Request, Reply> {
  readonly #entry: URL;
  readonly #max: number;
  readonly #busy = new Set<Child<Request, Reply>>();
  /** Idle children, each with the timer that retires it. */
  readonly #idle = new Map<Child<Request, Reply>, NodeJS.Timeout>();
  /** In order of arrival. */
  readonly #waiting = new Set<Waiter>();
  #isClosed = false;

  constructor(entry: URL, options: { max?: number } = {}) {
    this.#entry = entry;
    this.#max = options.max ?? DEFAULT_MAX;
  }

  /**
   * Waits for a free child, highest priority first. A priority above zero may use one child beyond
   * the maximum. Aborting kills the child, and rejects with the signal's reason.
   */
  async request(message: Request, signal: AbortSignal, priority = 0): Promise<Reply> {
    signal.throwIfAborted();
    if (this.#isClosed) throw closed({ uncertain: false });
    return new Promise((resolve, reject) => {
      const dequeue = (): void => {
        this.#waiting.delete(waiter);
        signal.removeEventListener('abort', abort);
      };
      const abort = (): void => waiter.refuse(signal.reason);
      const waiter: Waiter = {
        priority,
        start: () => {
          dequeue();
          this.#work(message, signal).then(resolve, reject);
        },
        refuse: (reason) => {
          dequeue();
          reject(reason);
        },
      };
      signal.addEventListener('abort', abort);
      this.#waiting.add(waiter);
      this.#startWaiting();
    });
  }

  /** Kills every child, and rejects whatever is unfinished. */
  close(): void {
    this.#isClosed = true;
    for (const waiter of this.#waiting) waiter.refuse(closed({ uncertain: false }));
    for (const child of this.#busy) child.kill(closed({ uncertain: true }));
    for (const child of this.#idle.keys()) this.#retire(child);
  }

  #startWaiting(): void {
    for (const waiter of [...this.#waiting].sort((a, b) => b.priority - a.priority))
      if (this.#busy.size < this.#max + Math.sign(waiter.priority)) waiter.start();
  }

  async #work(message: Request, signal: AbortSignal): Promise<Reply> {
    const child = this.#takeIdle() ?? new Child<Request, Reply>(this.#entry);
    this.#busy.add(child);
    try {
      return await child.request(message, signal);
    } finally {
      this.#busy.delete(child);
      if (child.isAlive) {
        this.#idle.set(child, setTimeout(() => this.#retire(child), RETIRE_AFTER_MS).unref());
      }
      this.#startWaiting();
    }
  }

  /** Takes the most recently used child, so that the others can retire after a burst. */
  #takeIdle(): Child<Request, Reply> | undefined {
    const child = [...this.#idle.keys()].findLast(({ isAlive }) => isAlive);
    if (child) this.#endIdling(child);
    return child;
  }

  #retire(child: Child<Request, Reply>): void {
    this.#endIdling(child);
    child.kill();
  }

  #endIdling(child: Child<Request, Reply>): void {
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
  }
}

interface Waiter {
  priority: number;
  start(): void;
  refuse(reason: unknown): void;
}

function closed(details: { uncertain: boolean }): SkillrailError {
  return new SkillrailError('unavailable', 'Skillrail is shutting down.', {
    ...details,
    fix: 'Try again once it has restarted.',
  });
}
