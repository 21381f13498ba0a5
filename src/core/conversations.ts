import type { Person } from './people.js';

/** Who can see a Slack conversation. Passing trouble throws `unavailable`, and is never an answer. */
export interface Conversations {
  /** By `#name` or id. One that the bot cannot see, or a person's DM, is private. */
  find(reference: string): Promise<{ id: string; isPrivate: boolean }>;
  /** Throws `denied` unless they could post there themselves. A service could in public channels. */
  assertMayWrite(writer: Pick<Person, 'id' | 'standing'>, reference: string): Promise<void>;
}

/** The conversation that a call's result came from. */
export interface Source {
  channel: string;
  isPrivate: boolean;
}

/** A DM's id, or a person's in its place. */
export function isDirect(reference: string): boolean {
  return /^[DUW][A-Z0-9_]+$/.test(reference) || reference.indexOf('@') > 0;
}
