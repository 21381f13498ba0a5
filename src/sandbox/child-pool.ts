import { SkillrailError } from '../core/errors.js';
import { Child } from './child.js';
import { IdleChildren } from './idle-children.js';

const DEFAULT_MAX = 4;

/**
 * The URL of a child's built entry file, such as `render/child`. Node cannot run the source, so the
 * file is in `dist` even when the caller runs from `src`.
 */
export function childEntry(name: string): URL {
  return new URL(`../../dist/sandbox/${name}.js`, import.meta.url);
}

interface PoolOptions {
  max?: number;
  /** Idle children serve every pool of this entry file. Only for one that keeps no state. */
  shared?: boolean;
}

/**
 * Runs work that may block or never end in child processes, which can always be killed. The entry
 * file calls `serve`. Messages are structured clones, so they may hold bytes and bigints.
 */
export class ChildPool<Request, Reply> {
  readonly #entry: URL;
  readonly #max: number;
  readonly #busy = new Set<Child<Request, Reply>>();
  readonly #idle: IdleChildren<Request, Reply>;
  readonly #isShared: boolean;
  /** In order of arrival. */
  readonly #waiting = new Set<Waiter>();
  #isClosed = false;

  constructor(entry: URL, options: PoolOptions = {}) {
    this.#entry = entry;
    this.#max = options.max ?? DEFAULT_MAX;
    this.#isShared = options.shared ?? false;
    this.#idle = this.#isShared ? IdleChildren.sharedFor(entry) : new IdleChildren();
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

  /** Kills every child but the shared ones that are idle, and rejects whatever is unfinished. */
  close(): void {
    this.#isClosed = true;
    for (const waiter of this.#waiting) waiter.refuse(closed({ uncertain: false }));
    for (const child of this.#busy) child.kill(closed({ uncertain: true }));
    if (!this.#isShared) this.#idle.killAll();
  }

  #startWaiting(): void {
    for (const waiter of [...this.#waiting].sort((a, b) => b.priority - a.priority))
      if (this.#busy.size < this.#max + Math.sign(waiter.priority)) waiter.start();
  }

  async #work(message: Request, signal: AbortSignal): Promise<Reply> {
    const child = this.#idle.take() ?? new Child<Request, Reply>(this.#entry);
    this.#busy.add(child);
    try {
      return await child.request(message, signal);
    } finally {
      this.#busy.delete(child);
      if (child.isAlive) this.#idle.add(child);
      this.#startWaiting();
    }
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
