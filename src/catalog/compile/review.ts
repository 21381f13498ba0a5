import type { Review, Step } from '../skill.js';
import { readDuration } from '../yaml/duration.js';
import type { PlannedStep } from './plan.js';
import type { Vocabulary } from './vocabulary.js';

export const DEFAULT_ROUNDS = 3;

export function compileReview({ node }: PlannedStep, vocabulary: Vocabulary): Review | undefined {
  const review = node.get('review');
  if (!review || review.value === false) return undefined;
  const role = review.at('role');
  return {
    role: role && vocabulary.readRole(role),
    rounds: Number(review.at('rounds')?.value ?? DEFAULT_ROUNDS),
    expiresInMs: readDuration(review.at('expires_in')),
  };
}

export function checkReviewable({ node }: PlannedStep, { review, traits }: Step): void {
  if (review && !traits.draft && traits.effect === 'read') {
    node
      .at('review')
      ?.errorAtKey(
        'Only a model step, a render step or a write has a draft to review. To have this step checked first, use "approval".',
      );
  }
}

export function refuseReviewsInFinally(steps: PlannedStep[]): void {
  for (const { node } of steps) {
    const review = node.at('review');
    if (review?.value)
      review.errorAtKey(
        'A "finally" step must not be discarded, so it cannot have a "review". Remove it.',
      );
  }
}
