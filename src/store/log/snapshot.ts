import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Selectable } from 'kysely';
import { SYSTEM_STREAM } from '../../core/events.js';
import type { Hash } from '../../core/hash.js';
import type { RunId } from '../../core/run.js';
import type { Db, Tables } from '../db/schema.js';
import type { EventRow } from './chain.js';

const PAGE_ROWS = 200;

export type IndexTable = 'runs' | 'requests' | 'votes' | 'facets';
type Row<T extends keyof Tables> = Selectable<Tables[T]>;

/** Stored rows as they are, with nothing assumed of them. Long lists come a page at a time. */
export class Snapshot {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  events(stream: string): AsyncIterable<EventRow> {
    const all = this.#db.selectFrom('events').selectAll().where('stream', '=', stream);
    return paged((last) =>
      (last ? all.where('seq', '>', last.seq) : all).orderBy('seq').limit(PAGE_ROWS).execute(),
    );
  }

  async hashAt(stream: string, seq: number): Promise<Hash | undefined> {
    const row = await this.#db
      .selectFrom('events')
      .select('hash')
      .where('stream', '=', stream)
      .where('seq', '=', seq)
      .executeTakeFirst();
    return row?.hash;
  }

  runStreams(): AsyncIterable<{ stream: RunId }> {
    const all = this.#db
      .selectFrom('events')
      .select('stream')
      .distinct()
      .where('stream', '!=', SYSTEM_STREAM);
    return paged((last) =>
      (last ? all.where('stream', '>', last.stream) : all)
        .orderBy('stream')
        .limit(PAGE_ROWS)
        .execute(),
    );
  }

  /** One in memory at a time, because each may be a whole result. */
  async *blobs(): AsyncIterable<Row<'blobs'>> {
    const all = this.#db.selectFrom('blobs').select(['hash', 'stream']);
    const keys = paged<{ hash: Hash; stream: string }>((last) =>
      (last
        ? all.where((row) =>
            row(row.refTuple('hash', 'stream'), '>', row.tuple(last.hash, last.stream)),
          )
        : all
      )
        .orderBy('hash')
        .orderBy('stream')
        .limit(PAGE_ROWS)
        .execute(),
    );
    for await (const { hash, stream } of keys) {
      yield await all
        .select('content')
        .where('hash', '=', hash)
        .where('stream', '=', stream)
        .executeTakeFirstOrThrow();
    }
  }

  async hasBlob(hash: Hash): Promise<boolean> {
    const copies = this.#db.selectFrom('blobs').select('hash').where('hash', '=', hash);
    return (await copies.limit(1).executeTakeFirst()) !== undefined;
  }

  run(id: RunId): Promise<Row<'runs'> | undefined> {
    return this.#db.selectFrom('runs').selectAll().where('id', '=', id).executeTakeFirst();
  }

  request(id: string): Promise<Row<'requests'> | undefined> {
    return this.#db
      .selectFrom('requests')
      .selectAll()
      .where('id', '=', Number(id))
      .executeTakeFirst();
  }

  votes(requestId: string): Promise<Row<'votes'>[]> {
    return this.#db
      .selectFrom('votes')
      .selectAll()
      .where('request_id', '=', Number(requestId))
      .execute();
  }

  /** The last event of the stream that the indexes are said to hold. */
  async indexedSeq(stream: string): Promise<number> {
    const row = await this.#db
      .selectFrom('indexed')
      .select('seq')
      .where('stream', '=', stream)
      .executeTakeFirst();
    return row?.seq ?? 0;
  }

  facets(entry: string): Promise<Row<'facets'>[]> {
    return this.#db.selectFrom('facets').selectAll().where('entry', '=', entry).execute();
  }

  async countRows(table: IndexTable): Promise<number> {
    const { rows } = await this.#db
      .selectFrom(table)
      .select(({ fn }) => fn.countAll<number>().as('rows'))
      .executeTakeFirstOrThrow();
    return rows;
  }
}

async function* paged<T>(pageAfter: (last: T | undefined) => Promise<T[]>): AsyncIterable<T> {
  let page: T[] = [];
  do {
    await yieldToOthers();
    page = await pageAfter(page.at(-1));
    yield* page;
  } while (page.length === PAGE_ROWS);
}
