import type { Logged, RunEvent } from '../../core/events.js';
import { SupervisedProcess } from '../../sandbox/supervisor/index.js';
import type { Claim } from '../../store/journal/lease.js';
import type { Setup, ToChild, ToParent } from './protocol.js';

/** The process ended before it answered. Without a `fault`, something else killed it. */
export interface Death {
  fault?: string;
}

/** The parent's side of one process that works on isolated runs. */
export class IsolatedProcess {
  readonly setup: Setup;
  /** Resolves to undefined once the process can take a run. */
  readonly started: Promise<Death | undefined>;
  readonly #witness: SupervisedProcess<ToChild, ToParent>;
  #onAnswer: (() => void) | undefined;
  #onEvent: ((event: Logged<RunEvent>) => void) | undefined;

  constructor(entry: URL, setup: Setup) {
    this.setup = setup;
    this.#witness = new SupervisedProcess(entry, (message) =>
      message.type === 'committed' ? this.#onEvent?.(message.event) : this.#onAnswer?.(),
    );
    this.started = this.#ask({ type: 'open', setup });
  }

  get isAlive(): boolean {
    return this.#witness.isAlive;
  }

  /** Resolves to undefined once the process has released the run. */
  run(claim: Claim, onEvent: (event: Logged<RunEvent>) => void): Promise<Death | undefined> {
    this.#onEvent = onEvent;
    return this.#ask({ type: 'run', claim });
  }

  tell(type: 'cancel' | 'abandon' | 'hand_back'): void {
    this.#witness.send({ type });
  }

  kill(): void {
    this.#witness.kill();
  }

  #ask(message: ToChild): Promise<Death | undefined> {
    const answered = new Promise<undefined>((resolve) => {
      this.#onAnswer = () => resolve(undefined);
    });
    this.#witness.send(message);
    return Promise.race([answered, this.#witness.ended.then((fault) => ({ fault }))]);
  }
}
