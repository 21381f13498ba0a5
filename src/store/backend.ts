import type { Opening, QueuePosition } from '../core/priority.js';
import type { RunId } from '../core/run.js';
import type { Db } from './db/schema.js';
import type { Append } from './journal/append.js';

/** All that differs between SQLite and PostgreSQL. The rest of the store is written once. */
export interface Backend {
  db: Db;
  /** Opens a write transaction. */
  begin: string;
  dispatch: Dispatch;
  /** Writes each append whose conditions hold, and gives the runs of those. It waits for no run's row. */
  append(db: Db, appends: Append[]): Promise<Set<RunId>>;
  /** Whether a transaction failed only because of another that ran beside it, and can be tried again. */
  isCollision(error: unknown): boolean;
  /** Reads the whole state at one instant, while runs carry on. */
  inspect<T>(read: (frozen: Db) => Promise<T>): Promise<T>;
  /** Removes the copies of deleted rows that the database would otherwise keep for a while. */
  wipeDeleted(): void;
  close(): Promise<void>;
}

/** A run that is offered to this process, until the job is finished or goes unrenewed. */
export interface Job {
  id: string;
  runId: RunId;
}

export interface Wake extends QueuePosition {
  runId: RunId;
  inMs: number;
}

/** A worker's request for work. */
export interface Search extends Opening {
  now: number;
  owner: string;
  /** The runs that it is working on. After a stall their leases have run out, but it is not dead. */
  held: RunId[];
}

/** Hands runs to workers. The journal fences them, so a job that is late or given twice harms nothing. */
export interface Dispatch {
  /** Call inside the transaction that sets the runs' wake times. */
  wake(db: Db, wakes: Wake[]): Promise<void>;
  take(search: Search): Promise<Job[]>;
  renew(jobs: Job[]): Promise<void>;
  finish(jobs: Job[]): void;
  /** Takes back the jobs whose runs could not be claimed. */
  giveBack(jobs: Job[], search: Search): Promise<void>;
}
