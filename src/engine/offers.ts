import type { Offer } from '../core/alert.js';
import type { Skill } from '../catalog/skill.js';
import { holds, LanguageError, renderText, renderTree, type Scope } from '../language/index.js';

/** One that cannot be worked out, for want of a failed step's output, is not offered. */
export function offersOf({ followUps }: Skill, scope: Scope): Offer[] {
  return followUps.flatMap(({ skill, label, if: condition, inputs, target }) => {
    try {
      if (condition && !holds(condition, scope)) return [];
      return {
        skill,
        label: label ? renderText(label, scope) : `/${skill}`,
        inputs: Object.fromEntries(
          Object.entries(inputs).map(([name, value]) => [name, renderTree(value, scope)]),
        ),
        target: target && renderText(target, scope),
      };
    } catch (error) {
      if (error instanceof LanguageError) return [];
      throw error;
    }
  });
}
