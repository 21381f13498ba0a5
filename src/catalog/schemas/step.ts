import {
  Type,
  type Static,
  type TObject,
  type TPartial,
  type TProperties,
  type TUnsafe,
} from 'typebox';
import { about, Anything, Count, Duration, either, fields, oneOf, text } from './parts.js';
import { approvalFields } from './policy.js';
import { OutputsSchema, StageSchema } from './skill.js';

export const RetrySchema = fields({
  attempts: about(Count, 'The number of attempts, including the first.'),
  delay: about(Duration, 'The wait between attempts. Default: 1s.'),
  within: about(
    Duration,
    'Instead of attempts: how long transient errors are retried. Default: limits.retry_time.',
  ),
});

const ReviewSchema = fields({
  role: text('Who reviews. Default: the requester, or an admin when no person asked.'),
  rounds: about(
    Type.Integer({ minimum: 0, maximum: 20 }),
    'How many revisions may be asked for. Default: 3.',
  ),
  expires_in: approvalFields.expires_in,
});

export const commonStepFields = {
  id: text('Letters, digits and _. Later steps read steps.<id>.<output>.'),
  description: text('Shown in the checklist.'),
  action: text("What it does: an action, or a tool's name."),
  outputs: about(OutputsSchema, 'Fields of the result, or any one name for its main value.'),
  if: text('A condition. The step is skipped unless it holds.'),
  for_each: about(
    either(Type.String(), Type.Array(Anything)),
    'A list, or an expression that gives one. The step runs for each "item".',
  ),
  timeout: about(Duration, 'For each attempt at each call: seconds, or such as 90s or 2h.'),
  retry: about(RetrySchema, 'Changes how a failed call is tried again. A denial is never retried.'),
  on_error: about(
    oneOf(['continue', 'fail']),
    'Whether a failed step ends the run. With continue, its outputs are null.',
  ),
  on_doubt: about(
    oneOf(['ask', 'fail']),
    'When a write may or may not have been made: ask a person, or fail the step.',
  ),
  approval: about(
    fields({ ...approvalFields, summary: text('A template for the approvers to read.') }),
    'Someone other than the requester must approve the exact call.',
  ),
  review: about(
    either(Type.Boolean(), ReviewSchema),
    'Shows a draft, with Send, Revise and Discard.',
  ),
};

export const CommonStepSchema = fields(commonStepFields, ['id', 'action']);

export const ParallelSchema = fields(
  {
    id: commonStepFields.id,
    description: commonStepFields.description,
    if: commonStepFields.if,
    parallel: about(Type.Array(StageSchema, { minItems: 1 }), 'Steps that only read, run at once.'),
  },
  ['parallel'],
);

/** The schema of a step that has these keys besides the common ones. */
export function stepSchema<P extends TProperties>(
  keys: P,
  required: (keyof P & string)[] = [],
): TUnsafe<Static<TPartial<TObject<P>>>> {
  return Type.Unsafe(fields<TProperties>({ ...commonStepFields, ...keys }, ['id', ...required]));
}
