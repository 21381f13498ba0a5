/**
 * Runs one part of compiling, so that its errors can be told from the rest's. `step` names the
 * step that they belong to; without it, they stop no run that has begun.
 */
export type TrackErrors = <T>(work: () => T, step?: (made: T) => string) => T;

export const untracked: TrackErrors = (work) => work();
