import { writeSync } from 'node:fs';

/** The pipe after stdin, stdout, stderr and the IPC channel. */
export const NOTES_FD = 4;

/** What a child leaves behind about its own end. The last note of each kind counts. */
export type Note =
  /** It is about to end, by its own doing. */
  | { fault: string }
  /** Its size in bytes while that is far above what it began with, and else null. */
  | { swollen: number | null };

/** Written at once, from any thread, since the process may not live to the next turn. */
export function leave(note: Note): void {
  writeSync(NOTES_FD, `${JSON.stringify(note)}\n`);
}

/** What the main thread shares with the one that watches it. */
export interface Watched {
  parent: number;
  /** The most that the machine or container has for this process, in bytes. */
  room: number;
  /** The main thread keeps raising it. */
  pulse: Int32Array;
}

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / 2 ** 20).toLocaleString('en-US')} MB`;
}
