import type { Person } from './people.js';

export interface ThreadQuery {
  channel: string;
  /** That of the thread's first message. */
  ts: string;
  limit: number;
}

export interface Thread {
  messages: { author: string; text: string; at: string }[];
  truncated: boolean;
  /** It is in a private channel or a DM. */
  private: boolean;
}

/** Throws `denied` unless the reader is known to be able to see the thread themselves. */
export type ReadThread = (reader: Person, query: ThreadQuery) => Promise<Thread>;
