import { PRIORITY, priorities, type Opening, type QueuePosition } from '../core/priority.js';

/** One slot in this many is kept for triggered runs. */
const KEPT_ONE_IN = 5;
/** A group may hold this many slots for each one that is still free, so some are left for the next. */
const HELD_PER_FREE = 4;

export interface Capacity {
  slots: number;
  /** With no trigger in any skill, there is nothing to keep slots for. */
  hasTriggers: boolean;
}

interface GroupCount extends QueuePosition {
  holds: number;
}

/** Decides which runs a worker may take next, so that no person and no storm can fill it. */
export class Slots {
  /** The people who have had the last free slot in this round, which each gets in turn. */
  readonly #served = new Set<string>();

  /** Asks `claim` for runs that fit beside those that are `held`. With `isAll`, no other run was due. */
  async fill<Run extends QueuePosition>(
    capacity: Capacity,
    held: QueuePosition[],
    claim: (opening: Opening) => Promise<Run[]>,
  ): Promise<{ runs: Run[]; isAll: boolean }> {
    const opening = openingFor(capacity, held);
    if (!opening) return { runs: [], isAll: false };
    // The queue is oldest first, so those who are ahead are left out until nobody else waits.
    const room = roomFor(PRIORITY.person, capacity, held);
    const ahead = [...holdingMost(peopleIn(held)), ...(room === 1 ? this.#served : [])];
    const exceptGroups = [...new Set([...opening.exceptGroups, ...ahead])];
    const isFairer = exceptGroups.length > opening.exceptGroups.length;
    let runs = isFairer ? await claim({ ...opening, exceptGroups }) : [];
    let isAll = false;
    if (runs.length === 0) {
      this.#served.clear();
      runs = await claim(opening);
      const isUnfiltered =
        opening.minPriority === PRIORITY.person && opening.exceptGroups.length === 0;
      isAll = isUnfiltered && runs.length < opening.limit;
    }
    if (room === 1) for (const { group } of peopleIn(runs)) this.#served.add(group);
    return { runs, isAll };
  }
}

/** The opening's limit is low enough that any runs which it admits fit together. */
function openingFor(capacity: Capacity, held: QueuePosition[]): Opening | undefined {
  const allowance = (priority: number, holds: number): number =>
    Math.ceil((HELD_PER_FREE * roomFor(priority, capacity, held) - holds) / (HELD_PER_FREE + 1));
  const minPriority = priorities.find((priority) => allowance(priority, 0) > 0);
  if (minPriority === undefined) return undefined;

  const opening: Opening = { limit: allowance(minPriority, 0), minPriority, exceptGroups: [] };
  for (const { group, priority, holds } of byGroup(held)) {
    if (priority === PRIORITY.critical) continue;
    const allowed = allowance(priority, holds);
    if (allowed > 0) opening.limit = Math.min(opening.limit, allowed);
    else opening.exceptGroups.push(group);
  }
  return opening;
}

/** Of the kept slots, half are for critical alerts alone. */
function roomFor(priority: number, capacity: Capacity, held: QueuePosition[]): number {
  const { slots, hasTriggers } = capacity;
  const kept = hasTriggers && slots > 1 ? Math.ceil(slots / KEPT_ONE_IN) : 0;
  const free = slots - held.length;
  if (priority === PRIORITY.critical) return free;
  const shared = free - Math.floor(kept / 2);
  if (priority > PRIORITY.person) return shared;
  return Math.min(shared, slots - kept - peopleIn(held).length);
}

function peopleIn(runs: QueuePosition[]): QueuePosition[] {
  return runs.filter(({ priority }) => priority === PRIORITY.person);
}

function holdingMost(runs: QueuePosition[]): string[] {
  const groups = byGroup(runs);
  const most = Math.max(...groups.map(({ holds }) => holds));
  return groups.filter(({ holds }) => holds === most).map(({ group }) => group);
}

function byGroup(runs: QueuePosition[]): GroupCount[] {
  const groups = new Map<string, GroupCount>();
  for (const { group, priority } of runs)
    groups.set(group, { group, priority, holds: (groups.get(group)?.holds ?? 0) + 1 });
  return [...groups.values()];
}
