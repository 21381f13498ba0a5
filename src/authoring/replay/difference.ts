import type { Json } from '../../core/json.js';
import type { Recording } from '../past/recording.js';
import { milestonesOf, type Milestone } from './milestones.js';
import { firstMismatch, type Mismatch } from './mismatch.js';

/** A public contract, as part of the JSON of `runs replay`. */
export interface Difference {
  /** Null for the run as a whole. */
  step: string | null;
  /** The call's key, such as `notify[3]/call`. */
  call: string | null;
  /** Such as `arguments.query`, `outputs.rows[0].total`, `status` or `reply.summary`. */
  path: string;
  /** Null if the value was absent. */
  before: Json;
  after: Json;
}

export async function firstDifference(
  past: Recording,
  replay: Recording,
): Promise<Difference | undefined> {
  const [then, now] = [await milestonesOf(past), await milestonesOf(replay)];
  const [thenById, nowIds] = [new Map(then.map((m) => [m.id, m])), new Set(now.map((m) => m.id))];
  const lost = then.filter((milestone) => !nowIds.has(milestone.id) && !didNotRun(milestone));
  const planned = new Set(replay.state.requested.plan.map(({ id }) => id));

  for (const milestone of now) {
    const counterpart = thenById.get(milestone.id);
    if (!counterpart && didNotRun(milestone)) continue;
    // A removed step is the cause of whatever differs after it.
    const removed = lost.find(({ step }) => step !== null && !planned.has(step));
    if (removed && counterpart && then.indexOf(removed) < then.indexOf(counterpart))
      return only('before', removed);
    if (!counterpart) return only('after', milestone);

    const mismatch = firstMismatch('', counterpart.facts, milestone.facts);
    // A call that the step no longer makes is the cause, unless the step's status changed.
    const unmade = lost.find(({ step }) => step === milestone.step);
    if (unmade && milestone.call === null && mismatch?.path !== 'status')
      return only('before', unmade);
    if (mismatch) return at(milestone, mismatch);
  }
  return lost[0] ? only('before', lost[0]) : orderDifference(past, replay);
}

/** A step that did not run counts as absent. */
function didNotRun({ facts }: Milestone): boolean {
  return facts.status === 'not run';
}

function only(side: 'before' | 'after', milestone: Milestone): Difference {
  const [[path, value] = ['', null]] = Object.entries(milestone.facts);
  return at(milestone, { path, before: undefined, after: undefined, [side]: value });
}

function at(
  { step, call }: Pick<Milestone, 'step' | 'call'>,
  { path, before = null, after = null }: Mismatch,
): Difference {
  return { step, call, path, before, after };
}

/** Detects the same steps in another order. */
function orderDifference(...runs: [Recording, Recording]): Difference | undefined {
  const [then, now] = runs.map(({ state }) =>
    state.requested.plan
      .map(({ id }) => id)
      .filter((id) => state.steps.get(id)?.startedAt !== undefined),
  );
  const mismatch = firstMismatch('order', then, now);
  return mismatch && at({ step: null, call: null }, mismatch);
}
