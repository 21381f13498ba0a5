import type { Step } from '../catalog/skill.js';
import type { RunScope } from './call.js';

/** What a step needs of people on its own account: either, both or neither. */
export type Oversight = Pick<Step, 'approval' | 'review'>;

/** The one place that says so. What policies and `required_approvals` demand comes on top. */
export function oversightOf(_run: RunScope, { approval, review }: Step): Oversight {
  return { approval, review };
}
