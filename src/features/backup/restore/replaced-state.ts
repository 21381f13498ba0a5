import { existsSync, renameSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type Sqlite from 'better-sqlite3';
import { sql } from 'kysely';
import type { Promotion } from '../../../core/autonomy.js';
import { SYSTEM_STREAM, type RunEvent } from '../../../core/events.js';
import type { Pause } from '../../../core/pause.js';
import type { RunId } from '../../../core/run.js';
import { SIDE_FILES } from '../../../store/backup.js';
import type { Db, Tables } from '../../../store/db/schema.js';
import type { Delivery } from '../../../store/delivery/outbox.js';
import type { Head } from '../../../store/log/chain.js';
import { Snapshot } from '../../../store/log/snapshot.js';
import { readPauses } from '../../../store/runs/pause-store.js';
import { toDb } from '../../../store/sqlite/backend.js';
import { codeOf, lockFile } from '../../../store/sqlite/file-lock.js';

/** What a run records while it only waits. */
const IDLE_EVENTS: RunEvent['type'][] = [
  'run.claimed',
  'run.isolated',
  'run.parked',
  'request.reminded',
];

/** What happened after a backup was made. */
export interface LaterHistory {
  /** The backup's unfinished runs that have since done more than wait. */
  progressed: RunId[];
  /** The `finally` writes still owed by each run that has written and is unfinished in either state. */
  undone: Map<RunId, string[]>;
  spend: Tables['daily_spend'][];
}

/** The later pauses and demotions, which a restore must not undo. */
export interface Restrictions {
  pauses: Pause[];
  /** The only promotions that may stay. */
  promotions: Promotion[];
}

/** The state that a restore is about to replace, locked against every other process. */
export class ReplacedState {
  readonly #file: Sqlite.Database;

  constructor(path: string) {
    this.#file = lockFile(path);
  }

  /** Returns undefined unless this state descends from the backup and is readable. */
  async historySince(
    backup: Db,
    head: Head,
    unfinished: { id: RunId; seq: number }[],
  ): Promise<LaterHistory | undefined> {
    const db = toDb(this.#file);
    try {
      if ((await new Snapshot(db).hashAt(SYSTEM_STREAM, head.seq)) !== head.hash) return undefined;
      const progressed: RunId[] = [];
      for (const { id, seq } of unfinished) {
        // A post is sent while its run waits, and is in the log only once the run has woken.
        const hasPosted = !isDeepStrictEqual(await postsOf(db, id), await postsOf(backup, id));
        if (hasPosted || (await hasWorked(db, id, seq))) progressed.push(id);
      }
      const spend = await db.selectFrom('daily_spend').select(['day', 'micros']).execute();
      const live = await db.selectFrom('runs').select('id').where('ended_at', 'is', null).execute();
      const undone = new Map<RunId, string[]>();
      for (const { id } of [...unfinished, ...live]) {
        const steps = await undoneCleanups(db, id);
        if (steps.length > 0) undone.set(id, steps);
      }
      return { progressed, undone, spend };
    } catch (error) {
      return unlessDamaged(error);
    }
  }

  /** Returns undefined if this state is unreadable. */
  async restrictions(): Promise<Restrictions | undefined> {
    const db = toDb(this.#file);
    try {
      const promotions = await db.selectFrom('promotions').selectAll().execute();
      // Format 1 has no pauses.
      return { promotions, pauses: (await readPauses(db).catch(unlessDamaged)) ?? [] };
    } catch (error) {
      return unlessDamaged(error);
    }
  }

  /** The last request number. Its card is in Slack even if this state is unrelated to the backup. */
  lastRequest(): Promise<number | undefined> {
    return lastRequestOf(toDb(this.#file)).catch(unlessDamaged);
  }

  release(): void {
    this.#file.close();
  }
}

/** Renames the state, and returns the new path. A WAL moves too, or the next file would adopt it. */
export function moveAside(state: string, now: number): string {
  const aside = `${state}.replaced-${new Date(now).toISOString().replace(/[-:.]/g, '')}`;
  for (const suffix of ['', ...SIDE_FILES]) {
    if (existsSync(state + suffix)) renameSync(state + suffix, aside + suffix);
  }
  return aside;
}

export async function lastRequestOf(db: Db): Promise<number> {
  const { rows } = await sql<{
    seq: number;
  }>`SELECT seq FROM sqlite_sequence WHERE name = 'requests'`.execute(db);
  return rows[0]?.seq ?? 0;
}

async function postsOf(db: Db, id: RunId): Promise<Delivery[]> {
  const rows = await db.selectFrom('messages').select('data').where('run_id', '=', id).execute();
  return rows.map(({ data }) => JSON.parse(data) as Delivery).filter(({ post }) => post);
}

async function hasWorked(db: Db, id: RunId, seq: number): Promise<boolean> {
  const later = await db
    .selectFrom('events')
    .select('seq')
    .where('stream', '=', id)
    .where('seq', '>', seq)
    .where('type', 'not in', IDLE_EVENTS)
    .limit(1)
    .execute();
  return later.length > 0;
}

/** Reads only columns that every format has, since this state is not migrated. */
async function undoneCleanups(db: Db, id: RunId): Promise<string[]> {
  const rows = await db
    .selectFrom('events')
    .select(['type', 'data'])
    .where('stream', '=', id)
    .where('type', 'in', ['run.requested', 'call.started', 'step.finished'])
    .orderBy('seq')
    .execute();
  const undone = new Set<string>();
  let hasWritten = false;
  for (const { type, data } of rows) {
    const event = { type, ...JSON.parse(data) } as RunEvent;
    if (event.type === 'run.requested') {
      for (const { id: step, cleanup, writes = true } of event.plan)
        if (cleanup && writes) undone.add(step);
    } else if (event.type === 'call.started') hasWritten ||= event.effect === 'write';
    else if (event.type === 'step.finished' && event.status !== 'failed') undone.delete(event.step);
  }
  return hasWritten ? [...undone] : [];
}

function unlessDamaged(error: unknown): undefined {
  if (codeOf(error).startsWith('SQLITE_')) return undefined;
  throw error;
}
