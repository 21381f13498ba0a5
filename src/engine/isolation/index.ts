import { orAbort } from '../../core/deadline.js';
import type { Clock, Log } from '../../core/ports.js';
import type { Journal, Observer } from '../../store/journal.js';
import type { Lease } from '../../store/lease.js';
import { LeaseLost } from '../../store/log.js';
import type { Controls } from '../runner.js';
import { IsolatedProcess, type Death } from './child.js';
import type { Setup } from './protocol.js';

/** A run that has done the process no harm for this long goes back to the worker after its step. */
const PROBATION_MS = 10_000;
const LOOK_MS = 100;

export interface IsolationParts {
  /** A module that calls `serveIsolatedRuns`. */
  entry: URL;
  setup: () => Setup;
  clock: Clock;
  log: Log;
  observe?: Observer;
}

export interface Suspect {
  lease: Lease;
  journal: Journal;
  controls: Controls;
}

export type Finding = { kind: 'let_go' } | { kind: 'crashed'; fault: string } | { kind: 'untried' };

/**
 * Works on suspect runs in a child process, one at a time. A run that takes its process down then
 * harms no other, and its worker lives to see how. The worker keeps the leases alive meanwhile.
 */
export class Isolation {
  readonly #parts: IsolationParts;
  #process: IsolatedProcess | undefined;
  #line: Promise<unknown> = Promise.resolve();
  #inLine = 0;

  constructor(parts: IsolationParts) {
    this.#parts = parts;
  }

  /** The runs that wait for their turn. They take none of the worker's capacity. */
  get waiting(): number {
    return Math.max(0, this.#inLine - 1);
  }

  /** Throws `LeaseLost` if the process was killed, by the worker or from outside. */
  run(suspect: Suspect): Promise<Finding> {
    this.#inLine++;
    const turn = this.#line
      .then(() => this.#take(suspect))
      .finally(() => {
        if (--this.#inLine === 0) this.#process?.kill();
      });
    this.#line = turn.catch(() => undefined);
    return orAbort(suspect.controls.abandon.signal, () => turn);
  }

  async #take(suspect: Suspect): Promise<Finding> {
    const { journal, controls } = suspect;
    const { signal: abandoned } = controls.abandon;
    if (abandoned.aborted || controls.shouldHandBack()) throw new LeaseLost();
    const child = this.#processFor(suspect);
    const kill = (): void => child.kill();
    abandoned.addEventListener('abort', kill);
    try {
      const failure = await child.started;
      if (failure?.fault && !abandoned.aborted) {
        const fields = { run: journal.state.id, cause: failure.fault };
        this.#parts.log.error(fields, 'A process to isolate a run in did not start');
        return { kind: 'untried' };
      }
      const death = failure ?? (await this.#watch(child, suspect));
      if (!death) return { kind: 'let_go' };
      if (!death.fault || abandoned.aborted) throw new LeaseLost();
      return { kind: 'crashed', fault: death.fault };
    } finally {
      abandoned.removeEventListener('abort', kill);
    }
  }

  async #watch(child: IsolatedProcess, suspect: Suspect): Promise<Death | undefined> {
    const { lease, journal, controls } = suspect;
    const { clock, observe } = this.#parts;
    const { state } = journal;
    journal.note({ type: 'run.isolated' });
    await journal.commit();

    const clearedAt = hasCrashed(suspect) ? Infinity : clock.monotonic() + PROBATION_MS;
    const looking = setInterval(() => {
      if (controls.cancel.signal.aborted) child.tell('cancel');
      if (controls.shouldHandBack() || this.#isOutdated(child) || clock.monotonic() >= clearedAt)
        child.tell('hand_back');
    }, LOOK_MS);
    try {
      return await child.run(lease.claim, (event) => {
        state.apply(event);
        observe?.(event, state);
      });
    } finally {
      clearInterval(looking);
    }
  }

  /** After a crash the run gets a new process, so that the next cannot come from an earlier run's timer. */
  #processFor(suspect: Suspect): IsolatedProcess {
    const last = this.#process;
    if (last?.isAlive && !this.#isOutdated(last) && !hasCrashed(suspect)) return last;
    last?.kill();
    return (this.#process = new IsolatedProcess(this.#parts.entry, this.#parts.setup()));
  }

  #isOutdated({ setup }: IsolatedProcess): boolean {
    const { config, catalog } = this.#parts.setup();
    return setup.config !== config || setup.catalog !== catalog;
  }
}

function hasCrashed({ journal }: Suspect): boolean {
  return journal.state.interruptions.crashes.length > 0;
}
