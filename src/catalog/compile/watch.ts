/**
 * Runs one part of compiling, so that its errors can be told from the rest's. `step` names the
 * step that they belong to; without it, they stop no run that has begun.
 */
export type Watch = <T>(work: () => T, step?: (made: T) => string) => T;

export const unwatched: Watch = (work) => work();
