import { SkillrailError } from '../../../core/errors.js';
import { childEntry, ChildPool } from '../../../sandbox/child-pool.js';
import { maybeWritten, notWritten } from '../errors.js';
import type { Driver, Result, ResultLimits, Statement } from './driver.js';
import type { ReadRequest, SqliteFile, WriteRequest } from './sqlite-child.js';

const entry = childEntry('../tools/database/drivers/sqlite-child');
const RECOVERY_TIMEOUT_MS = 10_000;

/** Runs each statement in a child process, because only a kill can interrupt SQLite. */
export class SqliteDriver implements Driver {
  readonly #readers = new ChildPool<ReadRequest, Result>(entry);
  readonly #writer = new ChildPool<WriteRequest, number>(entry, { max: 1 });

  constructor(private readonly file: SqliteFile) {}

  read(statement: Statement, limits: ResultLimits, signal: AbortSignal): Promise<Result> {
    return this.#readers.request({ ...this.file, statement, limits }, signal);
  }

  async write(statements: Statement[], limit: number, signal: AbortSignal): Promise<number> {
    if (signal.aborted) throw notWritten(signal.reason);
    try {
      return await this.#writer.request({ ...this.file, statements, limit }, signal);
    } catch (error) {
      if (error instanceof SkillrailError && error !== signal.reason) throw error;
      await this.#recover();
      throw maybeWritten(error);
    }
  }

  async close(): Promise<void> {
    this.#readers.close();
    this.#writer.close();
  }

  /** A killed writer leaves a journal that shuts readers out until a writer opens the file. */
  async #recover(): Promise<void> {
    const nothing = { ...this.file, statements: [], limit: 0 };
    await this.#writer.request(nothing, AbortSignal.timeout(RECOVERY_TIMEOUT_MS)).catch(() => {});
  }
}
