import type { Hash } from './hash.js';

/** A step's autonomy levels, from least to most. Policies apply at every level. */
export const stepLevels = ['approval', 'review', 'automatic'] as const;
export type StepLevel = (typeof stepLevels)[number];

export interface Evidence {
  decisions: number;
  approvals: number;
  revisions: number;
  /** Runs that failed at or after the step, once it was approved. */
  failures: number;
  /** The decisions that a promotion could replace, which excludes those that only a policy required. */
  waivable: number;
}

/** Evidence and promotions apply to one version of one step. */
export interface StepVersion {
  skill: string;
  step: string;
  hash: Hash;
}

export interface Promotion extends StepVersion {
  level: StepLevel;
}

/** A write that its requester confirms counts as reviewed. */
export function levelAsWritten(step: { approval?: object }): StepLevel {
  return step.approval ? 'approval' : 'review';
}
