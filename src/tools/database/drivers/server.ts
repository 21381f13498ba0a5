import type { Duplex } from 'node:stream';
import type { DatabaseConfig } from '../../../catalog/config.js';
import { SkillrailError } from '../../../core/errors.js';
import type { Json } from '../../../core/json.js';
import type { SqlDialect } from '../../../core/sql.js';
import { maybeWritten, notWritten, sqlFailed, tooManyMatches, unreachable } from '../errors.js';
import type { Driver, Result, ResultLimits, Statement } from './driver.js';
import { ResultBuilder, tooLarge } from './result.js';

export const CONNECT_TIMEOUT_MS = 10_000;
const MAX_CONNECTIONS = 10;
const PROTOCOL_OVERHEAD_BYTES = 1024 * 1024;

/** The parts of a driver that differ between PostgreSQL and MySQL. */
export interface Server {
  dialect: SqlDialect;
  connect(url: string, zone: string): Promise<Connection>;
  /** Whether the server refused a statement, as opposed to the connection failing. */
  isSqlError(error: unknown): boolean;
}

type Access = 'READ ONLY' | 'READ WRITE';

export interface Connection {
  socket: Duplex;
  /** Starts a transaction, and returns the SQL with which another connection can kill this one. */
  begin(access: Access): Promise<string>;
  stream(statement: Statement, sink: RowSink): Promise<void>;
  /** Returns the number of rows matched. */
  execute(statement: Statement): Promise<number>;
  command(text: string): Promise<void>;
  /** Also rolls back whatever was not committed. */
  close(): void;
}

interface RowSink {
  columns(names: string[]): void;
  row(values: Json[]): void;
}

type Work<T> = (connection: Connection, controller: AbortController) => Promise<T>;

/** The driver for PostgreSQL and MySQL. Handles limits, cancellation and uncertain writes. */
export class ServerDriver implements Driver {
  readonly #calls = new Map<AbortController, Promise<unknown>>();
  readonly #waiting: (() => void)[] = [];

  constructor(
    private readonly server: Server,
    private readonly name: string,
    private readonly config: Pick<DatabaseConfig, 'url' | 'timezone'>,
  ) {}

  async read(statement: Statement, limits: ResultLimits, signal: AbortSignal): Promise<Result> {
    const result = new ResultBuilder(limits);
    await this.#call('READ ONLY', signal, (connection, controller) =>
      this.#translateErrors(
        collect(connection, statement, result, limits, controller),
        statement.text,
      ),
    ).catch((error: unknown) => {
      if (!result.isTruncated) throw error;
    });
    return result.finish();
  }

  async write(statements: Statement[], limit: number, signal: AbortSignal): Promise<number> {
    let isCommitting = false;
    const work: Work<number> = async (connection, controller) => {
      let matched = 0;
      for (const statement of statements) {
        matched += await this.#translateErrors(connection.execute(statement), statement.text);
        controller.signal.throwIfAborted();
      }
      if (matched > limit) throw tooManyMatches(matched, limit);
      isCommitting = true;
      await this.#translateErrors(connection.command('COMMIT'));
      return matched;
    };
    return this.#call('READ WRITE', signal, work).catch((error: unknown) => {
      throw isCommitting ? maybeWritten(error) : notWritten(error);
    });
  }

  async close(): Promise<void> {
    const reason = new SkillrailError('unavailable', 'Skillrail is shutting down.', {
      fix: 'Try again once it has restarted.',
    });
    for (const controller of this.#calls.keys()) controller.abort(reason);
    await Promise.allSettled(this.#calls.values());
  }

  /** Rejects as soon as the call is aborted. The server-side kill continues in the background. */
  async #call<T>(access: Access, signal: AbortSignal, work: Work<T>): Promise<T> {
    signal.throwIfAborted();
    const controller = new AbortController();
    const abort = (): void => controller.abort(signal.reason);
    signal.addEventListener('abort', abort);
    const call = this.#waitForSlot()
      .then(() => this.#transact(access, controller, work))
      .finally(() => {
        signal.removeEventListener('abort', abort);
        this.#calls.delete(controller);
        this.#waiting.shift()?.();
      });
    this.#calls.set(controller, call);
    return Promise.race([call, rejection(controller.signal)]);
  }

  async #waitForSlot(): Promise<void> {
    if (this.#calls.size < MAX_CONNECTIONS) return;
    await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  async #transact<T>(access: Access, controller: AbortController, work: Work<T>): Promise<T> {
    controller.signal.throwIfAborted();
    const aborted = rejection(controller.signal);
    const connection = await this.#connect();
    let killCommand: string | undefined;
    try {
      killCommand = await Promise.race([aborted, this.#translateErrors(connection.begin(access))]);
      return await Promise.race([aborted, work(connection, controller)]);
    } finally {
      // A server notices a closed connection only when it has something to send.
      if (controller.signal.aborted && killCommand) {
        connection.socket.pause();
        await this.#kill(killCommand).catch(() => {});
      }
      connection.close();
    }
  }

  async #kill(command: string): Promise<void> {
    const connection = await this.#connect();
    const timeout = rejection(AbortSignal.timeout(CONNECT_TIMEOUT_MS));
    await Promise.race([connection.command(command), timeout]).finally(() => connection.close());
  }

  #connect(): Promise<Connection> {
    return this.server.connect(this.config.url, this.config.timezone).catch((error: unknown) => {
      throw unreachable(this.name, error);
    });
  }

  #translateErrors<T>(attempt: Promise<T>, text = ''): Promise<T> {
    return attempt.catch((error: unknown) => {
      if (error instanceof SkillrailError) throw error;
      throw this.server.isSqlError(error)
        ? sqlFailed(error, text, this.server.dialect)
        : unreachable(this.name, error);
    });
  }
}

async function collect(
  connection: Connection,
  statement: Statement,
  result: ResultBuilder,
  limits: ResultLimits,
  controller: AbortController,
): Promise<void> {
  // The drivers call back from a socket's events, where a throw would end the process.
  const orAbort = (step: () => void): void => {
    try {
      if (!controller.signal.aborted) step();
    } catch (error) {
      controller.abort(error);
    }
  };
  // The drivers buffer a whole row of any size. Binary data takes up to twice its size on the wire.
  let rowBytes = 0;
  connection.socket.prependListener('data', (chunk: Buffer) => {
    rowBytes += chunk.length;
    if (rowBytes > 2 * limits.result_bytes + PROTOCOL_OVERHEAD_BYTES) {
      controller.abort(tooLarge('result_bytes', limits));
    }
  });
  await connection.stream(statement, {
    columns: (names) => orAbort(() => result.setColumns(names)),
    row: (values) => {
      rowBytes = 0;
      orAbort(() => result.add(values));
      if (result.isTruncated) controller.abort();
    },
  });
}

function rejection(signal: AbortSignal): Promise<never> {
  const aborted = new Promise<never>((_, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
  });
  aborted.catch(() => {});
  return aborted;
}
