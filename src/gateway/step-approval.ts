import { DEFAULT_ROUNDS } from '../catalog/compile/review.js';
import type { Step } from '../catalog/skill.js';
import type { Promotion, StepLevel } from '../core/autonomy.js';
import type { RunState } from '../store/run-state/index.js';
import type { RunScope } from './call.js';

/** A step's own approval and review, after promotions. Policies and `required_approvals` add to it. */
export function stepApprovalOf(
  { promotions, journal }: RunScope,
  { id, approval, review }: Step,
): Pick<Step, 'approval' | 'review'> {
  const level = promotions.get(id);
  if (level === 'automatic') return {};
  // A review that has begun survives a demotion, or its Discard or Revise would be ignored.
  const isReviewed =
    level === 'review' ||
    [...journal.state.requests.values()].some(({ kind, step }) => kind === 'review' && step === id);
  return {
    approval: level ? undefined : approval,
    review: review ?? (isReviewed ? { rounds: DEFAULT_ROUNDS } : undefined),
  };
}

/** Levels by step id. A promotion made after the step's request was opened does not apply. */
export function promotionsFor(run: RunState, inForce: Promotion[]): Map<string, StepLevel> {
  const levels = new Map(inForce.map(({ step, level }) => [step, level]));
  for (const { step, promotion } of run.requests.values()) {
    if (!promotion) levels.delete(step);
    else if (levels.get(step) === 'automatic') levels.set(step, promotion);
  }
  return levels;
}
