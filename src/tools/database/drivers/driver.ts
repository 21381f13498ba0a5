import type { Json, JsonObject } from '../../../core/json.js';
import type { Limits } from '../../../core/limits.js';

export interface Statement {
  text: string;
  parameters: Json[];
  /** For each parameter, whether it is assigned to a column, which then determines its type. */
  isStored?: boolean[];
}

export interface Result {
  columns: string[];
  rows: JsonObject[];
  /** True if there were more rows than `max_rows`. */
  truncated: boolean;
}

export interface ResultLimits extends Pick<Limits, 'result_rows' | 'result_bytes'> {
  /** Truncates the result at this many rows. Exceeding the other limits is an error. */
  max_rows?: number;
}

/** Runs statements on one database. Each call gets its own connection, so no state carries over. */
export interface Driver {
  /** Runs read-only. Aborting stops the query, and rejects with the signal's reason. */
  read(statement: Statement, limits: ResultLimits, signal: AbortSignal): Promise<Result>;
  /**
   * Runs the statements as one transaction, which rolls back if they match more than `limit` rows.
   * Gives the number matched. An error is `uncertain` unless the write is known to be undone.
   */
  write(statements: Statement[], limit: number, signal: AbortSignal): Promise<number>;
  close(): Promise<void>;
}
