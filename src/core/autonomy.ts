import type { Hash } from './hash.js';

/** How much of a person a step needs for its own sake, from the most to the least. Policies come on top. */
export const stepLevels = ['approval', 'review', 'automatic'] as const;
export type StepLevel = (typeof stepLevels)[number];

export interface Evidence {
  decisions: number;
  approvals: number;
  revisions: number;
  /** Runs that failed at or after the step, once it was let through. */
  failures: number;
  /** The decisions that a promotion could replace. Those that only a policy asked for are not among them. */
  waivable: number;
}

/** One version of one step. Evidence and promotions belong to it alone. */
export interface StepVersion {
  skill: string;
  step: string;
  hash: Hash;
}

export interface Promotion extends StepVersion {
  level: StepLevel;
}

/** A write that its requester confirms is, for this purpose, reviewed. */
export function levelAsWritten(step: { approval?: object }): StepLevel {
  return step.approval ? 'approval' : 'review';
}
