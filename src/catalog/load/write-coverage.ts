import { isLiteralTree, type ValueTemplate } from '../../language/index.js';
import type { CompiledSkill } from '../compile/skill.js';
import type { Vocabulary } from '../compile/vocabulary.js';
import type { Policy } from '../policy.js';
import { allSteps, isWrite, toolOf, type Step } from '../skill.js';

const REQUESTER = /^\{\{\s*context\.user\.(id|email)\s*\}\}$/;

/** Warns of a write that only its requester confirms, which is safe but rarely intended. */
export function warnOfUncoveredWrites(
  { skill, actionNodes }: CompiledSkill,
  policies: Policy[],
  vocabulary: Vocabulary,
): void {
  const covered = new Set([
    ...policies.flatMap(({ appliesTo }) => appliesTo),
    ...skill.constraints.requiredApprovals.map(({ tool }) => tool),
  ]);
  for (const step of allSteps(skill)) {
    const name = guardedWriteOf(step, vocabulary);
    if (!name || step.approval || step.review || covered.has(name)) continue;
    actionNodes
      .get(step.id)
      ?.warn(
        `No policy covers this write, so it needs only its requester's confirmation. Name ${name} in a policy's "applies_to", or give the step an "approval".`,
      );
  }
}

function guardedWriteOf(step: Step, { tools }: Vocabulary): string | undefined {
  const destination = toolOf(step, tools)?.destination;
  const isExempt = !!destination && isFixedPlace(step.traits.arguments[destination]);
  return isWrite(step) && !isExempt ? step.traits.call : undefined;
}

/** The run's own thread, a channel that the author named, or the requester. */
function isFixedPlace(place: ValueTemplate | undefined): boolean {
  if (!place || isLiteralTree(place)) return true;
  return place.kind === 'template' && REQUESTER.test(place.template.source);
}
