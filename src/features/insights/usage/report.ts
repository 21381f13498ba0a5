import { DAY_MS } from '../../../core/duration.js';
import type { Person } from '../../../core/people.js';
import { zonedDate } from '../../../core/time.js';
import type { CallFact, Fact, Facts, Period, RunFact } from './facts.js';
import { figuresOf, type Figures } from './figures.js';
import { periodFor, type Dimension, type UsageQuery } from './query.js';
import type { UsageStore } from './store.js';

const QUARTER_HOUR_MS = 900_000;

export interface UsageRow extends Figures {
  /** A skill's name, a user's id, a model's id or a date. Null for the runs that called no model. */
  key: string | null;
  /** The user's name, if known. */
  name?: string;
}

export interface UsageReport extends Pick<UsageQuery, 'by' | 'skill' | 'user'> {
  period: Period;
  timezone: string;
  /** Sorted by date for days, and otherwise by cost, highest first. */
  rows: UsageRow[];
  total: Figures;
}

type Requester = Pick<Person, 'id' | 'name' | 'email'>;

export async function usageReport(
  store: UsageStore,
  query: UsageQuery,
  now: number,
  timezone: string,
): Promise<UsageReport> {
  const { by, skill, user } = query;
  const period = periodFor(query, now, timezone);
  const all = await store.facts({ period, skill, withModels: by === 'model' });
  const people = peopleOf([...all.calls, ...all.runs]);
  const personCalled = (name: string): Requester | undefined => people.get(name.toLowerCase());
  const isWanted = ({ requester }: Fact): boolean =>
    user === undefined || personCalled(requester) === personCalled(user);
  const [runs, calls] = [all.runs.filter(isWanted), all.calls.filter(isWanted)];

  const dayOf = daysIn(timezone);
  const keysOf: Record<Dimension, (fact: RunFact | CallFact) => (string | null)[]> = {
    skill: (fact) => [fact.skill],
    user: ({ requester }) => [personCalled(requester)?.id ?? requester],
    model: (fact) => ('model' in fact ? [fact.model] : fact.models.length ? fact.models : [null]),
    day: ({ at }) => [dayOf(at)],
  };
  const groups = new Map<string | null, Facts>();
  const groupOf = (key: string | null): Facts => {
    const group = groups.get(key) ?? { runs: [], calls: [] };
    groups.set(key, group);
    return group;
  };
  for (const run of runs) for (const key of keysOf[by](run)) groupOf(key).runs.push(run);
  for (const call of calls) for (const key of keysOf[by](call)) groupOf(key).calls.push(call);
  if (by === 'day') for (const day of daysSpanning([...groups.keys()])) groupOf(day);

  const rows = [...groups]
    .map(([key, group]): UsageRow => {
      const name = by === 'user' && key ? personCalled(key)?.name : undefined;
      return { key, name, ...figuresOf(group.runs, group.calls) };
    })
    .sort(by === 'day' ? byKey : (a, b) => b.cost - a.cost || b.runs - a.runs || byKey(a, b));
  return { by, skill, user, period, timezone, rows, total: figuresOf(runs, calls) };
}

/** Maps lower-case ids and emails to requesters: the command line may know only one of the two. */
function peopleOf(facts: Fact[]): Map<string, Requester> {
  const byId = new Map<string, Requester>();
  for (const { requester: id, name, email } of facts) {
    const known = byId.get(id.toLowerCase());
    byId.set(id.toLowerCase(), { id, name: name ?? known?.name, email: email ?? known?.email });
  }
  const people = new Map(byId);
  for (const [id, person] of byId) {
    const email = person.email?.toLowerCase();
    if (email && email !== id) people.set(email, person);
  }
  return people;
}

/** Caches dates by the quarter hour, since every zone's day starts on one. */
function daysIn(timezone: string): (at: number) => string {
  const days = new Map<number, string>();
  return (at) => {
    const quarter = Math.floor(at / QUARTER_HOUR_MS);
    const day = days.get(quarter) ?? zonedDate(at, timezone);
    days.set(quarter, day);
    return day;
  };
}

/** Lists every day from the first to the last, so that a chart shows idle days. */
function daysSpanning(days: (string | null)[]): string[] {
  const times = days.map((day) => Date.parse(day ?? ''));
  const first = Math.min(...times);
  return Array.from({ length: (Math.max(...times) - first) / DAY_MS + 1 }, (_, index) =>
    zonedDate(first + index * DAY_MS, 'UTC'),
  );
}

function byKey(a: UsageRow, b: UsageRow): number {
  return (a.key ?? '').localeCompare(b.key ?? '');
}
