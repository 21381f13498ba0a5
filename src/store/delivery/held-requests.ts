import { DAY_MS } from '../../core/duration.js';
import { SkillrailError } from '../../core/errors.js';
import { parseJson, stringifyJson } from '../../core/json-text.js';
import { raiseLimit } from '../../core/limits.js';
import type { StoreContext } from '../context.js';
import { indexable } from '../db/keys.js';
import type { Tables } from '../db/schema.js';

/** How long an API or MCP client can still learn why its request made no run. */
const KEEP_REFUSALS_MS = 7 * DAY_MS;

export type HeldKind = Tables['held_requests']['kind'];

export interface HeldRequest<T> {
  id: string;
  receivedAt: number;
  data: T;
}

/** Requests of one kind that were accepted, and wait for Slack to say what their senders may do. */
export class HeldRequests<T> {
  readonly #context: StoreContext;
  readonly #kind: HeldKind;

  constructor(context: StoreContext, kind: HeldKind) {
    this.#context = context;
    this.#kind = kind;
  }

  /** Gives the first request, when one waits under the same key. Throws when `most` are waiting. */
  add(
    { id, receivedAt, data }: HeldRequest<T>,
    { key, dueInMs, most }: { key: string; dueInMs: number; most: number },
  ): Promise<HeldRequest<T>> {
    const { connection, clock } = this.#context;
    return connection.write(async (db) => {
      const held = db.selectFrom('held_requests');
      const first = await held.selectAll().where('key', '=', indexable(key)).executeTakeFirst();
      if (first) return this.#read(first);
      const { waiting } = await held
        .select(({ fn }) => fn.countAll<number>().as('waiting'))
        .where('due_at', 'is not', null)
        .executeTakeFirstOrThrow();
      if (waiting >= most) {
        throw new SkillrailError('limit_exceeded', 'Too many requests are waiting for Slack.', {
          fix: raiseLimit('queued_runs'),
        });
      }
      await db
        .insertInto('held_requests')
        .values({
          id,
          kind: this.#kind,
          key: indexable(key),
          received_at: receivedAt,
          due_at: clock.now() + dueInMs,
          data: stringifyJson(data),
        })
        .execute();
      return { id, receivedAt, data };
    });
  }

  async find(by: 'id' | 'key', value: string): Promise<HeldRequest<T> | undefined> {
    const row = await this.#context.connection.db
      .selectFrom('held_requests')
      .selectAll()
      .where(by, '=', indexable(value))
      .where('kind', '=', this.#kind)
      .executeTakeFirst();
    return row && this.#read(row);
  }

  /** Takes the due requests, oldest first, and hides them from other processes for `forMs`. */
  async take(forMs: number): Promise<HeldRequest<T>[]> {
    const { connection, clock } = this.#context;
    const due = await connection.db
      .selectFrom('held_requests')
      .select('id')
      .where('kind', '=', this.#kind)
      .where('due_at', '<=', clock.now())
      .limit(1)
      .execute();
    if (due.length === 0) return [];
    const rows = await connection.write((db) =>
      db
        .updateTable('held_requests')
        .set({ due_at: clock.now() + forMs })
        .where('kind', '=', this.#kind)
        .where('due_at', '<=', clock.now())
        .returningAll()
        .execute(),
    );
    return rows.map((row) => this.#read(row)).sort((a, b) => a.receivedAt - b.receivedAt);
  }

  async postpone(ids: string[], ms: number): Promise<void> {
    const { connection, clock } = this.#context;
    if (ids.length === 0) return;
    await connection.write((db) =>
      db
        .updateTable('held_requests')
        .set({ due_at: clock.now() + ms })
        .where('id', 'in', ids)
        .where('due_at', 'is not', null)
        .execute(),
    );
  }

  async remove(id: string): Promise<void> {
    await this.#context.connection.write((db) =>
      db.deleteFrom('held_requests').where('id', '=', id).execute(),
    );
  }

  /** Ends a request's wait and frees its key, but keeps `data` to be found for a week. */
  async close(id: string, data: T): Promise<void> {
    const { connection, clock } = this.#context;
    await connection.write(async (db) => {
      await db
        .deleteFrom('held_requests')
        .where('due_at', 'is', null)
        .where('received_at', '<', clock.now() - KEEP_REFUSALS_MS)
        .execute();
      await db
        .updateTable('held_requests')
        .set({ key: null, due_at: null, data: stringifyJson(data) })
        .where('id', '=', id)
        .execute();
    });
  }

  #read({ id, received_at: receivedAt, data }: Tables['held_requests']): HeldRequest<T> {
    return { id, receivedAt, data: parseJson(data) as T };
  }
}
