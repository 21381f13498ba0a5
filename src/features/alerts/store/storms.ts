import { randomUUID } from 'node:crypto';
import { MINUTE_MS } from '../../../core/duration.js';
import { urgencies } from '../../../core/urgency.js';
import type { StoreContext } from '../../../store/context.js';
import type { Db } from '../../../store/db/schema.js';
import type { Firing } from './rows.js';

/** A backlog that builds up again within this long is the same storm, and has the same summary. */
const SAME_STORM_MS = 10 * MINUTE_MS;
const MAX_TITLES = 10;

/** The backlog of one channel. */
export interface Storm {
  id: string;
  channel: string;
  version: number;
  /** The most severe first. */
  waiting: { severity: (typeof urgencies)[number]; count: number }[];
  /** The titles of the alerts that start next. */
  next: string[];
  /** How many alerts left the backlog by starting a run, and how many by resolving. */
  started: number;
  resolved: number;
}

/** Finds or creates a channel's current storm, and marks it as changed. */
export async function stormIn(db: Db, channel: string | null, now: number): Promise<string> {
  const current = await db
    .selectFrom('storms')
    .select('id')
    .where('channel', channel === null ? 'is' : '=', channel)
    .where('changed_at', '>', now - SAME_STORM_MS)
    .executeTakeFirst();
  const id = current?.id ?? `storm-${randomUUID()}`;
  if (!current)
    await db
      .insertInto('storms')
      .values({ id, channel, changed_at: now, started: 0, resolved: 0, version: 0, shown: 0 })
      .execute();
  await updateStorm(db, id, now);
  return id;
}

export async function updateStorm(
  db: Db,
  id: string | null,
  at: number,
  outcome?: 'started' | 'resolved',
): Promise<void> {
  if (id === null) return;
  await db
    .updateTable('storms')
    .set((storm) => ({
      changed_at: at,
      version: storm('version', '+', 1),
      ...(outcome && { [outcome]: storm(outcome, '+', 1) }),
    }))
    .where('id', '=', id)
    .execute();
}

/** Reads storms for their summaries, which the outbox stores under each storm's id. */
export class Storms {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  /** The storms whose summary is out of date. */
  async outdated(): Promise<Storm[]> {
    const { db } = this.#context.connection;
    const rows = await db
      .selectFrom('storms')
      .selectAll()
      .whereRef('shown', '<', 'version')
      .execute();
    const storms: Storm[] = [];
    for (const { id, channel, version, started, resolved } of rows) {
      if (channel === null) continue;
      const held = db
        .selectFrom('alerts')
        .where('waiting', 'is not', null)
        .where('storm', '=', id)
        .orderBy('urgency', 'desc');
      const counts = await held
        .select(({ fn }) => ['urgency', fn.countAll<number>().as('count')])
        .groupBy('urgency')
        .execute();
      const next = await held.select('waiting').orderBy('number').limit(MAX_TITLES).execute();
      storms.push({
        id,
        channel,
        version,
        started,
        resolved,
        waiting: counts.map(({ urgency, count }) => ({
          severity: urgencies[urgency] ?? 'unknown',
          count,
        })),
        next: next.map(({ waiting }) => (JSON.parse(waiting ?? '') as Firing).alert.title),
      });
    }
    return storms;
  }

  async markShown({ id, version }: Storm): Promise<void> {
    await this.#context.connection.write((db) =>
      db.updateTable('storms').set({ shown: version }).where('id', '=', id).execute(),
    );
  }
}
