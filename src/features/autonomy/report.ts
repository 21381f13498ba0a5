import { stepsOf, type Config, type Skill } from '../../catalog/index.js';
import { versionOf } from '../../catalog/step-version.js';
import { levelAsWritten, stepLevels, type StepLevel, type Promotion } from '../../core/autonomy.js';
import { count } from '../../core/wording.js';
import type { AutonomyStore, StepRecord } from './store.js';

export interface StepStats extends StepRecord {
  /** Undefined until there is a decision. A revision counts as not approved. */
  approvalRate?: number;
  isPromoted: boolean;
  /** The next level, if the evidence justifies it. */
  proposal?: StepLevel;
}

/** Reports on the current version of each step that has decisions, an approval, a review or a promotion. */
export async function autonomyReport(
  store: AutonomyStore,
  skills: Skill[],
  { autonomy }: Config,
): Promise<StepStats[]> {
  const [promotions, records] = [await store.promotions(), await store.evidence()];
  return skills.flatMap((skill) =>
    stepsOf([...skill.steps, ...skill.finally]).flatMap((step): StepStats[] => {
      const version = versionOf(skill, step);
      const isThis = (other: Promotion): boolean =>
        other.skill === version.skill && other.step === version.step && other.hash === version.hash;
      const promotion = promotions.find(isThis);
      const level = promotion?.level ?? levelAsWritten(step);
      const record = records.find((candidate) => isThis(candidate) && candidate.level === level);
      if (!record && !promotion && !step.approval && !step.review) return [];

      const {
        decisions = 0,
        approvals = 0,
        revisions = 0,
        failures = 0,
        waivable = 0,
      } = record ?? {};
      const approvalRate = decisions > 0 ? approvals / decisions : undefined;
      const isEarned =
        waivable >= autonomy.minDecisions && (approvalRate ?? 0) >= autonomy.minApprovalRate;
      const proposal = isEarned ? stepLevels[stepLevels.indexOf(level) + 1] : undefined;
      return [
        {
          ...version,
          level,
          decisions,
          approvals,
          revisions,
          failures,
          waivable,
          approvalRate,
          isPromoted: !!promotion,
          proposal,
        },
      ];
    }),
  );
}

export function describeEvidence({
  decisions,
  approvals,
  revisions,
  failures,
}: StepRecord): string {
  return `${approvals} of ${count(decisions, 'decision')} approved, ${count(revisions, 'revision')}, ${count(failures, 'failure')}`;
}
