import type { DatabaseConnection } from 'kysely';
import type { ChainEvent, Logged, SystemEvent } from '../../core/events.js';
import type { Db, Tables } from './schema.js';

export type SystemHead = Pick<Tables['events'], 'seq' | 'hash' | 'signature'>;

/** The state of one open write transaction. */
export interface Transaction {
  connection: DatabaseConnection;
  /** Statements on their way to PostgreSQL. Undefined on SQLite, where each is waited for. */
  inFlight?: Promise<unknown>[];
  /** Written just before the commit, so that the system chain is locked last and briefly. */
  systemEvents: Logged<SystemEvent | ChainEvent>[];
  /** Set once the system chain is locked. */
  systemHead?: Promise<SystemHead>;
}

export const transactions = new WeakMap<Db, Transaction>();

export function transactionOf(db: Db): Transaction {
  const transaction = transactions.get(db);
  if (!transaction) throw new Error('This must be called inside Connection.write.');
  return transaction;
}

/**
 * Awaits a statement whose result is not needed before the commit. On PostgreSQL it resolves at
 * once, so the statement shares a round trip with the next. If it fails, so does the transaction.
 */
export function send(db: Db, statement: Promise<unknown>): Promise<unknown> {
  const inFlight = transactions.get(db)?.inFlight;
  if (!inFlight) return statement;
  inFlight.push(statement);
  statement.catch(() => undefined);
  return Promise.resolve();
}
