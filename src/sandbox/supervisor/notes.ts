import { writeSync } from 'node:fs';

/** The pipe after stdin, stdout, stderr and the IPC channel. */
export const NOTES_FD = 4;

/** A child's report on why it may die. The last note of each kind counts. */
export type Note =
  /** The child is about to die through its own fault. */
  | { fault: string }
  /** The child's size in bytes while it is far above its starting size, and otherwise null. */
  | { grownTo: number | null };

/** Writes synchronously, from any thread, since the process may die before the next tick. */
export function writeNote(note: Note): void {
  writeSync(NOTES_FD, `${JSON.stringify(note)}\n`);
}

/** The data that the main thread passes to the watcher thread. */
export interface WatcherData {
  parent: number;
  /** The memory that the machine or container has left for this process. */
  availableBytes: number;
  /** A counter that the main thread increments while its event loop is running. */
  heartbeat: Int32Array;
}

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / 2 ** 20).toLocaleString('en-US')} MB`;
}
