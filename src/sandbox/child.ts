import { fork, type ChildProcess } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { SkillrailError } from '../core/errors.js';
import { fromFailure, OVER_MEMORY, type Response } from './protocol.js';
import { fromWire, toWire } from './wire.js';

interface Pending<Reply> {
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

/** The child exceeded the memory limit that its entry file set for a request. */
export class OverMemory extends Error {}

/** One forked process, which answers one request at a time. */
export class Child<Request, Reply> {
  readonly #process: ChildProcess;
  #pending: Pending<Reply> | undefined;
  #isAlive = true;

  constructor(entry: URL) {
    this.#process = fork(fileURLToPath(entry), [String(process.pid)], {
      env: {},
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.#process.on('message', (sent: object) => {
      const response = fromWire<Response<Reply>>(sent);
      if ('failure' in response) this.#pending?.reject(fromFailure(response.failure));
      else this.#pending?.resolve(response.reply);
    });
    this.#process.on('error', (error) => this.kill(crashed(error.message)));
    this.#process.on('exit', (code, signal) =>
      this.kill(signal === OVER_MEMORY ? new OverMemory() : crashed(signal ?? `exit code ${code}`)),
    );
  }

  get isAlive(): boolean {
    return this.#isAlive;
  }

  async request(request: Request, signal: AbortSignal): Promise<Reply> {
    const abort = (): void => this.kill(signal.reason);
    signal.addEventListener('abort', abort);
    this.#keepParentRunning('ref');
    try {
      return await new Promise<Reply>((resolve, reject) => {
        this.#pending = { resolve, reject };
        this.#process.send(toWire({ request }));
      });
    } finally {
      this.#pending = undefined;
      signal.removeEventListener('abort', abort);
      this.#keepParentRunning('unref');
    }
  }

  /** A request in progress is rejected with the reason. */
  kill(reason?: unknown): void {
    this.#isAlive = false;
    this.#process.kill('SIGKILL');
    this.#pending?.reject(reason);
  }

  #keepParentRunning(method: 'ref' | 'unref'): void {
    this.#process[method]();
    this.#process.channel?.[method]();
  }
}

function crashed(cause: string): SkillrailError {
  return new SkillrailError('failed', `The sandbox process ended unexpectedly (${cause}).`, {
    fix: 'Check that the machine has memory to spare, and try with less data.',
    uncertain: true,
  });
}
