import type { Json } from '../../core/json.js';
import type { Recording } from '../past/recording.js';
import { firstDeparture, type Departure } from './departure.js';
import { milestonesOf, type Milestone } from './milestones.js';

/** A public contract, as part of the JSON of `runs replay`. */
export interface Difference {
  /** Null for the run as a whole. */
  step: string | null;
  /** The call's key, such as `notify[3]/call`. */
  call: string | null;
  /** Such as `arguments.query`, `outputs.rows[0].total`, `status` or `reply.summary`. */
  path: string;
  /** Null for what was not there. */
  before: Json;
  after: Json;
}

export async function firstDifference(
  past: Recording,
  replay: Recording,
): Promise<Difference | undefined> {
  const [then, now] = [await milestonesOf(past), await milestonesOf(replay)];
  const [thenById, nowIds] = [new Map(then.map((m) => [m.id, m])), new Set(now.map((m) => m.id))];
  const lost = then.filter((milestone) => !nowIds.has(milestone.id) && !isIdle(milestone));
  const planned = new Set(replay.state.requested.plan.map(({ id }) => id));

  for (const milestone of now) {
    const counterpart = thenById.get(milestone.id);
    if (!counterpart && isIdle(milestone)) continue;
    // A step that was taken out is the cause of whatever differs after it.
    const removed = lost.find(({ step }) => step !== null && !planned.has(step));
    if (removed && counterpart && then.indexOf(removed) < then.indexOf(counterpart))
      return only('before', removed);
    if (!counterpart) return only('after', milestone);

    const departure = firstDeparture('', counterpart.facts, milestone.facts);
    // So is a call that a step no longer makes, unless the step went another way altogether.
    const unmade = lost.find(({ step }) => step === milestone.step);
    if (unmade && milestone.call === null && departure?.path !== 'status')
      return only('before', unmade);
    if (departure) return at(milestone, departure);
  }
  return lost[0] ? only('before', lost[0]) : orderDifference(past, replay);
}

/** A step that did not run is as good as one that is not there. */
function isIdle({ facts }: Milestone): boolean {
  return facts.status === 'not run';
}

function only(side: 'before' | 'after', milestone: Milestone): Difference {
  const [[path, value] = ['', null]] = Object.entries(milestone.facts);
  return at(milestone, { path, before: undefined, after: undefined, [side]: value });
}

function at(
  { step, call }: Pick<Milestone, 'step' | 'call'>,
  { path, before = null, after = null }: Departure,
): Difference {
  return { step, call, path, before, after };
}

/** Steps that do the same in another order. */
function orderDifference(...runs: [Recording, Recording]): Difference | undefined {
  const [then, now] = runs.map(({ state }) =>
    state.requested.plan
      .map(({ id }) => id)
      .filter((id) => state.steps.get(id)?.startedAt !== undefined),
  );
  const departure = firstDeparture('order', then, now);
  return departure && at({ step: null, call: null }, departure);
}
