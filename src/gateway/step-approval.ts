import { DEFAULT_ROUNDS } from '../catalog/compile/review.js';
import type { Step } from '../catalog/skill.js';
import type { Promotion, StepLevel } from '../core/autonomy.js';
import type { RunState } from '../store/run-state/index.js';
import type { RunScope } from './call.js';

/** What a step needs of people on its own account: either, both or neither. */
export type StepApproval = Pick<Step, 'approval' | 'review'>;

/** The one place that says so. What policies and `required_approvals` demand comes on top. */
export function stepApprovalOf(
  { promotions, journal }: RunScope,
  { id, approval, review }: Step,
): StepApproval {
  const level = promotions.get(id);
  if (level === 'automatic') return {};
  // A review that has begun outlasts a demotion, or its Discard or Revise would go unheard.
  const isReviewed =
    level === 'review' ||
    [...journal.state.requests.values()].some(({ kind, step }) => kind === 'review' && step === id);
  return {
    approval: level ? undefined : approval,
    review: review ?? (isReviewed ? { rounds: DEFAULT_ROUNDS } : undefined),
  };
}

/** By step id. A promotion that came after people were asked about the step is too late for this run. */
export function promotionsFor(run: RunState, inForce: Promotion[]): Map<string, StepLevel> {
  const levels = new Map(inForce.map(({ step, level }) => [step, level]));
  for (const { step, promotion } of run.requests.values()) {
    if (!promotion) levels.delete(step);
    else if (levels.get(step) === 'automatic') levels.set(step, promotion);
  }
  return levels;
}
