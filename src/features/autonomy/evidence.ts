import { stepsOf, type Step } from '../../catalog/skill.js';
import { versionOf } from '../../catalog/step-version.js';
import { levelAsWritten } from '../../core/autonomy.js';
import { alwaysEndsRun, type RunError } from '../../core/errors.js';
import type { RunScope } from '../../gateway/call.js';
import type { RequestState } from '../../store/run-state/index.js';
import type { StepRecord } from './store.js';

/** An ending run's evidence for each step that a person decided on, or that ran promoted. */
export function evidenceOf(
  { skill, journal: { state }, promotions }: RunScope,
  error: RunError | undefined,
): StepRecord[] {
  if (state.requested.dryRun) return [];
  return stepsOf([...skill.steps, ...skill.finally]).flatMap((step): StepRecord[] => {
    const promotion = promotions.get(step.id);
    const decided = [...state.requests.values()].filter(
      (request) =>
        request.step === step.id &&
        !request.owed &&
        request.promotion === promotion &&
        ['approved', 'rejected', 'revised'].includes(request.status),
    );
    if (decided.length === 0 && !promotion) return [];

    const approvals = decided.filter(({ status }) => status === 'approved').length;
    const { startedAt, finished } = state.steps.get(step.id) ?? {};
    const wentAhead = approvals > 0 || (promotion === 'automatic' && startedAt !== undefined);
    // A failed run counts too, since a later step may be what detects this step's fault.
    const failed = [finished?.error, error].some((cause) => cause && !alwaysEndsRun(cause));
    return [
      {
        ...versionOf(skill, step),
        level: promotion ?? levelAsWritten(step),
        decisions: decided.length,
        approvals,
        revisions: decided.filter(({ status }) => status === 'revised').length,
        failures: wentAhead && failed ? 1 : 0,
        waivable: stepsOf(skill.finally).includes(step)
          ? 0
          : decided.filter((request) => isWaivable(step, request)).length,
      },
    ];
  });
}

/** A promotion waives only a step's own approval of a write or draft. A read's approval guards privacy. */
function isWaivable({ id, traits }: Step, request: RequestState): boolean {
  if (request.confidential || (!traits.draft && (!traits.call || traits.pure))) return false;
  return (
    request.kind !== 'approval' ||
    request.requirements.some(({ policy }) => policy === `step:${id}` || policy === 'confirmation')
  );
}
