import { fork, type ChildProcess, type Serializable } from 'node:child_process';
import { totalmem } from 'node:os';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { megabytes, NOTES_FD, type Note } from './notes.js';

/** The share of the machine's or container's memory that parent and child may take together. */
const MEMORY_SHARE = 0.9;

/** Signals that a process causes itself. Any other signal came from outside. */
const FAULT_SIGNALS = ['SIGABRT', 'SIGSEGV', 'SIGBUS', 'SIGILL', 'SIGFPE', 'SIGTRAP'];

/** Forks a process that calls `watchThisProcess`, and tells its crashes from kills by others. */
export class SupervisedProcess<Sent extends Serializable, Received> {
  /**
   * How the process crashed, such as "exited with code 1". Undefined if it was killed from outside.
   */
  readonly ended: Promise<string | undefined>;
  readonly #process: ChildProcess;
  #isAlive = true;

  constructor(entry: URL, receive: (message: Received) => void) {
    const memory = Math.min(process.constrainedMemory() || Infinity, totalmem());
    const availableBytes = memory * MEMORY_SHARE - process.memoryUsage.rss();
    this.#process = fork(fileURLToPath(entry), [String(process.pid), String(availableBytes)], {
      serialization: 'advanced',
      // The parent's stdout may carry JSON or MCP, so what the child prints goes to stderr.
      stdio: ['ignore', process.stderr.fd, 'inherit', 'ipc', 'pipe'],
    });
    this.#process.on('message', receive);

    const notes: Partial<{ fault: string; grownTo: number | null }> = {};
    createInterface(this.#process.stdio[NOTES_FD] as Readable).on('line', (line) =>
      Object.assign(notes, JSON.parse(line) as Note),
    );
    this.ended = new Promise((resolve) => {
      this.#process.on('error', (error) => resolve(`could not be started (${error.message})`));
      this.#process.on('exit', () => (this.#isAlive = false));
      this.#process.on('close', (code, signal) =>
        resolve(notes.fault ?? faultOf(code, signal, notes.grownTo)),
      );
    });
  }

  get isAlive(): boolean {
    return this.#isAlive;
  }

  /** A message to a dead process is dropped, since `ended` reports the death. */
  send(message: Sent): void {
    this.#process.send(message, () => {});
  }

  kill(): void {
    this.#isAlive = false;
    this.#process.kill('SIGKILL');
  }
}

function faultOf(
  code: number | null,
  signal: NodeJS.Signals | null,
  grownTo?: number | null,
): string | undefined {
  if (signal === null) return `exited with code ${code}`;
  if (signal === 'SIGABRT') return 'aborted, which Node also does when its heap is full';
  if (FAULT_SIGNALS.includes(signal)) return `crashed with ${signal}`;
  if (signal === 'SIGKILL' && grownTo)
    return `was killed after it had grown to ${megabytes(grownTo)} of memory`;
  return undefined;
}
