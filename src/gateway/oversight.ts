import { DEFAULT_ROUNDS } from '../catalog/compile/review.js';
import type { Step } from '../catalog/skill.js';
import type { RunScope } from './call.js';

/** What a step needs of people on its own account: either, both or neither. */
export type Oversight = Pick<Step, 'approval' | 'review'>;

/** The one place that says so. What policies and `required_approvals` demand comes on top. */
export function oversightOf(
  { promotions, journal }: RunScope,
  { id, approval, review }: Step,
): Oversight {
  const level = promotions.get(id);
  if (!level) return { approval, review };
  // A review that has begun is seen through, or a revision would go out unseen.
  const isUnderReview = [...journal.state.requests.values()].some(
    ({ kind, step }) => kind === 'review' && step === id,
  );
  return level === 'review' || isUnderReview
    ? { review: review ?? { rounds: DEFAULT_ROUNDS } }
    : {};
}
