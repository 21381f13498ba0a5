import { orAbort } from '../../core/deadline.js';
import { messageOf } from '../../core/errors.js';
import type { Clock, Log } from '../../core/ports.js';
import type { Journal, Observer } from '../../store/journal/journal.js';
import type { Lease } from '../../store/journal/lease.js';
import { LeaseLost } from '../../store/log/writer.js';
import type { Controls } from '../runner.js';
import { IsolatedProcess, type Death } from './child.js';
import type { Setup } from './protocol.js';

/** A run that has not crashed the child for this long returns to the worker after its step. */
const PROBATION_MS = 10_000;
const LOOK_MS = 100;
const LAST_WORDS_MS = 2000;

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
    const ahead = this.#line;
    const turn = orAbort(suspect.controls.abandon.signal, () => ahead)
      .then(() => this.#take(suspect))
      .finally(() => {
        if (--this.#inLine === 0) this.#process?.kill();
      });
    this.#line = Promise.allSettled([ahead, turn]).then(() => undefined);
    return turn;
  }

  async #take(suspect: Suspect): Promise<Finding> {
    const { controls } = suspect;
    const { signal: abandoned } = controls.abandon;
    if (abandoned.aborted || controls.shouldHandBack()) throw new LeaseLost();
    let child: IsolatedProcess;
    try {
      child = this.#processFor(suspect);
    } catch (error) {
      return this.#untried(suspect, messageOf(error));
    }
    // The lease also goes when the child ends the run, and its last events must still arrive.
    let killing: NodeJS.Timeout | undefined;
    const abandon = (): void => {
      child.tell('abandon');
      killing = setTimeout(() => child.kill(), LAST_WORDS_MS);
    };
    abandoned.addEventListener('abort', abandon);
    try {
      const failure = await child.started;
      abandoned.throwIfAborted();
      if (failure?.fault) return this.#untried(suspect, failure.fault);
      const death = failure ?? (await this.#watch(child, suspect));
      if (!death) return { kind: 'let_go' };
      if (!death.fault || abandoned.aborted) throw new LeaseLost();
      return { kind: 'crashed', fault: death.fault };
    } finally {
      abandoned.removeEventListener('abort', abandon);
      clearTimeout(killing);
    }
  }

  /** A machine that cannot start a process says nothing about the run, so the worker keeps it. */
  #untried({ lease }: Suspect, cause: string): Finding {
    this.#parts.log.error(
      { run: lease.runId, cause },
      'A process to isolate a run in did not start',
    );
    return { kind: 'untried' };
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
