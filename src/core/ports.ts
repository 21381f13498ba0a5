import type { Artifact } from './artifact.js';
import type { Person } from './people.js';

export interface Clock {
  /** Wall-clock time, for what is stored or shown. It can jump back or forward. */
  now(): number;
  /** Milliseconds from an arbitrary start, for every interval within a process. */
  monotonic(): number;
  /** Rejects with the signal's reason when it aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

export interface Ids {
  next(): string;
}

export type Fetch = typeof fetch;

export type Log = Record<
  'debug' | 'info' | 'warn' | 'error',
  (fields: object, message: string) => void
>;

/** The workspace's people. A lookup that cannot be answered throws; it never guesses. */
export interface Directory {
  find(idOrEmail: string): Promise<Person | undefined>;
  /** The user ids in a user group, by its handle without the `@`. */
  groupMembers(handle: string): Promise<string[]>;
  /** The name without its `#`. Absent when Slack is not connected. */
  channelName?(id: string): Promise<string>;
}

/** A Slack message or file that a skill posts. */
export interface Post {
  /** `#name`, a channel id, a user id or an email. Without one, the run's own thread. */
  channel?: string;
  /** The message id to reply under. */
  thread?: string;
  /** Markdown. With a file, its comment. */
  text: string;
  file?: Artifact;
  title?: string;
  /**
   * The requester, who must be able to post in the channel. Set unless the skill's author named it.
   */
  writer?: Pick<Person, 'id' | 'standing'>;
}

export interface Receipt {
  channel: string;
  /** The message's `ts`, or the file's id. */
  id: string;
  /** False when there is no Slack to send to and the post was only printed. */
  sent: boolean;
}

export interface Chat {
  /** Posts at most once for a run and key, however often it is called. May throw `Deferred`. */
  send(runId: string, key: string, post: Post): Promise<Receipt>;
}

/**
 * Thrown by a tool whose work is durably queued elsewhere. The run is parked. When the queue wakes
 * it, the tool is called again with the same key to collect the result.
 */
export class Deferred extends Error {}
