import { SYSTEM_STREAM, type Logged, type RunEvent, type SystemEvent } from '../../core/events.js';
import { liveStatuses } from '../../core/run.js';
import type { StoreContext } from '../../store/context.js';
import type { Db } from '../../store/db/schema.js';
import { readEvent } from '../../store/log/event-text.js';
import { Snapshot } from '../../store/log/snapshot.js';
import { ALL, facet, facetNames, systemSeq, type Facet, type FacetName } from './facets.js';

/** Counting a facet's entries stops here, so that planning a search stays cheap. */
const MAX_COUNTED = 5000;

export type EntryFilter = Partial<Record<FacetName, string>> & {
  since?: number;
  before?: number;
};

export interface FoundEntry {
  entry: string;
  at: number;
}

/** Searches and reads the log for the audit trail. */
export class AuditStore {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  /** Newest first. `after` is the last entry of the page before. */
  async find(filter: EntryFilter, limit: number, after?: FoundEntry): Promise<FoundEntry[]> {
    const db = await this.#context.indexes.caughtUp();
    // Only a run's final status is a facet. Until then it is in `runs`.
    const liveStatus = liveStatuses.find((status) => status === filter.status);
    const wanted = facetNames.flatMap((name) => {
      const value = filter[name];
      return value === undefined || (name === 'status' && liveStatus) ? [] : [facet(name, value)];
    });
    const [lead = ALL, ...others] = await rarestFirst(db, wanted);
    let query = db
      .selectFrom('facets as lead')
      .select(['lead.entry', 'lead.at'])
      .where('lead.name', '=', lead.name)
      .where('lead.value', '=', lead.value);
    for (const { name, value } of others) {
      query = query.where((row) =>
        row.exists(
          row
            .selectFrom('facets')
            .select('facets.entry')
            .whereRef('facets.entry', '=', 'lead.entry')
            .where('facets.name', '=', name)
            .where('facets.value', '=', value),
        ),
      );
    }
    if (liveStatus) {
      const runs = db.selectFrom('runs').select('id').where('status', '=', liveStatus);
      query = query.where('lead.entry', 'in', runs);
    }
    if (filter.since !== undefined) query = query.where('lead.at', '>=', filter.since);
    if (filter.before !== undefined) query = query.where('lead.at', '<', filter.before);
    if (after) {
      query = query.where((row) =>
        row(row.refTuple('lead.at', 'lead.entry'), '<', row.tuple(after.at, after.entry)),
      );
    }
    return query.orderBy('lead.at', 'desc').orderBy('lead.entry', 'desc').limit(limit).execute();
  }

  /** All of a run's events, or the one of a refusal, a pause or a resume. */
  async events(entry: string): Promise<Logged<RunEvent | SystemEvent>[]> {
    if (entry === SYSTEM_STREAM) return [];
    const seq = systemSeq(entry);
    const events = this.#context.connection.db
      .selectFrom('events')
      .select(['at', 'type', 'data', 'free_text'])
      .orderBy('seq');
    const query =
      seq === undefined
        ? events.where('stream', '=', entry)
        : events
            .where('stream', '=', SYSTEM_STREAM)
            .where('seq', '=', seq)
            .where('type', 'in', ['access.refused', 'pause.changed']);
    return (await query.execute()).map(readEvent<RunEvent | SystemEvent>);
  }

  /** Counts the calls against a caller's rate in the interval (`after`, `until`]. */
  async countCalls(caller: string, after: number, until: number): Promise<number> {
    const { calls } = await this.#context.connection.db
      .selectFrom('events')
      .select(({ fn }) => fn.countAll<number>().as('calls'))
      .where('caller', '=', caller)
      .where('at', '>', after)
      .where('at', '<=', until)
      .executeTakeFirstOrThrow();
    return calls;
  }

  /** Reads a snapshot of the store on its own connection, so that runs are not blocked. */
  inspect<T>(read: (snapshot: Snapshot, signingKey?: string) => Promise<T>): Promise<T> {
    const { connection, log } = this.#context;
    return connection.backend.inspect((frozen) => read(new Snapshot(frozen), log.signingKey));
  }
}

/** A search walks the first facet's entries, and looks each one up under the others. */
async function rarestFirst(db: Db, facets: Facet[]): Promise<Facet[]> {
  const counted = await Promise.all(
    facets.map(async ({ name, value }) => {
      const sample = db
        .selectFrom('facets')
        .select('entry')
        .where('name', '=', name)
        .where('value', '=', value)
        .limit(MAX_COUNTED);
      const { entries } = await db
        .selectFrom(sample.as('sample'))
        .select(({ fn }) => fn.countAll<number>().as('entries'))
        .executeTakeFirstOrThrow();
      return { name, value, entries };
    }),
  );
  return counted.sort((a, b) => a.entries - b.entries);
}
