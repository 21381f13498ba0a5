import type { Person } from './people.js';

/**
 * Checks access to Slack conversations. A transient failure throws `unavailable`, never a denial.
 */
export interface Conversations {
  /** Takes `#name` or an id. A DM, or a conversation that the bot cannot see, counts as private. */
  find(reference: string): Promise<{ id: string; isPrivate: boolean }>;
  /**
   * Throws `denied` unless the writer could post there directly. A service may use public channels.
   */
  assertMayWrite(writer: Pick<Person, 'id' | 'standing'>, reference: string): Promise<void>;
}

/** The conversation that a call's result came from. */
export interface Source {
  channel: string;
  isPrivate: boolean;
}

/** Whether a reference is a DM: its id, or a person's id or email. */
export function isDirect(reference: string): boolean {
  return /^[DUW][A-Z0-9_]+$/.test(reference) || reference.indexOf('@') > 0;
}
