import type { Person } from './people.js';

export interface ThreadQuery {
  channel: string;
  /** The `ts` of the thread's first message. */
  ts: string;
  limit: number;
}

export interface Thread {
  messages: { author: string; text: string; at: string }[];
  truncated: boolean;
  /** The thread is in a private channel or a DM. */
  private: boolean;
}

/** Throws `denied` unless the reader is known to have access to the thread. */
export type ReadThread = (reader: Person, query: ThreadQuery) => Promise<Thread>;
