/**
 * Runs part of a compile, and attributes its errors to the step that `step` names.
 * Without `step` they are ignored for a run that has already begun.
 */
export type TrackErrors = <T>(work: () => T, step?: (made: T) => string) => T;

export const untracked: TrackErrors = (work) => work();
