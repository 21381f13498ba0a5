import { CompiledQuery } from 'kysely';
import type pg from 'pg';
import type * as PgBossModule from 'pg-boss';
import { SkillrailError } from '../../core/errors.js';
import type { RunId } from '../../core/run.js';
import type { Dispatch, Job, Wake } from '../backend.js';
import type { Db } from '../db/schema.js';
import { execute, hotStatements } from '../db/statement.js';
import { send } from '../db/transaction.js';
import { dueAmong, dueRuns, type DueRun } from '../runs/due-runs.js';
import { SCHEMA } from './pool.js';

const QUEUE = 'runs';
/** The least that pg-boss allows. */
const HEARTBEAT_SECONDS = 10;
const MONITOR_SECONDS = 1;
/** The most that pg-boss allows. A run that works for longer keeps its lease without the job. */
const EXPIRY_SECONDS = 23 * 3600;
const RETRIES = 20;
/** With a lease's six seconds, this is just past the heartbeat, so a job that exists is retried first. */
const OVERDUE_MS = 6000;
const UPKEEP_MS = 1000;

export interface Jobs extends Dispatch {
  stop(): Promise<void>;
}

/** One pg-boss job for each wake of a run. A job whose heartbeat stops goes to another process. */
export async function startJobs(pool: pg.Pool, db: Db): Promise<Jobs> {
  const { PgBoss } = await importPgBoss();
  const boss = new PgBoss({
    db: { executeSql: (text, values) => pool.query(text, values) },
    schema: `${SCHEMA}_jobs`,
    schedule: false,
    reindex: false,
    registerInstance: false,
    superviseIntervalSeconds: MONITOR_SECONDS,
    monitorIntervalSeconds: MONITOR_SECONDS,
  });
  // pg-boss's maintenance fails only when the database does, and the worker reports that.
  boss.on('error', () => {});
  const stop = (): Promise<void> => boss.stop({ graceful: false });
  try {
    await boss.start();
    await boss.createQueue(QUEUE, {
      heartbeatSeconds: HEARTBEAT_SECONDS,
      expireInSeconds: EXPIRY_SECONDS,
      retryLimit: RETRIES,
    });
  } catch (error) {
    await stop();
    throw error;
  }

  const finished: Job[] = [];
  const deleteFinished = async (): Promise<void> => {
    // A job that stays is offered again, and is then found to be needless.
    if (finished.length > 0) await boss.deleteJob(QUEUE, idsOf(finished.splice(0))).catch(() => {});
  };
  const deleting = setInterval(() => void deleteFinished(), UPKEEP_MS).unref();
  let checkedAt = -Infinity;

  async function wake(within: Db, wakes: Wake[]): Promise<void> {
    const executeSql = async (text: string, values: unknown[] = []): Promise<{ rows: [] }> => {
      hotStatements.add(text);
      await send(within, execute(within, CompiledQuery.raw(text), values));
      return { rows: [] };
    };
    const jobs = wakes.map(({ runId, inMs, priority, group }) => ({
      data: { runId },
      startAfter: Math.max(0, Math.ceil(inMs)) / 1000,
      priority,
      ...(group && { group: { id: group } }),
    }));
    if (jobs.length > 0) await boss.insert(QUEUE, jobs, { db: { executeSql } });
  }

  const requeue = (runs: DueRun[]): Promise<void> =>
    wake(
      db,
      runs.map(({ id, ...position }) => ({ ...position, runId: id, inMs: 0 })),
    );

  return {
    wake,
    async take(search) {
      const { limit, minPriority, exceptGroups } = search;
      const options = { batchSize: limit, minPriority, ignoreGroups: exceptGroups };
      const jobs = await boss.fetch<{ runId: RunId }>(QUEUE, options);
      // With the queue empty, an overdue run has no job: a command that died had claimed it, say.
      if (jobs.length === 0 && performance.now() - checkedAt >= UPKEEP_MS) {
        checkedAt = performance.now();
        await requeue(await dueRuns(db, search, search.now - OVERDUE_MS));
      }
      return jobs.map(({ id, data }) => ({ id, runId: data.runId }));
    },
    async renew(jobs) {
      if (jobs.length > 0) await boss.touch(QUEUE, idsOf(jobs));
    },
    finish: (jobs) => void finished.push(...jobs),
    async giveBack(jobs, search) {
      if (jobs.length === 0) return;
      // A run that is still due was skipped because another transaction had its row.
      await requeue(await dueAmong(db, search, jobs));
      finished.push(...jobs);
    },
    async stop() {
      clearInterval(deleting);
      await deleteFinished();
      await stop();
    },
  };
}

function idsOf(jobs: Job[]): string[] {
  return jobs.map(({ id }) => id);
}

export async function importPgBoss(): Promise<typeof PgBossModule> {
  try {
    return await import('pg-boss');
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).code?.endsWith('MODULE_NOT_FOUND')) throw cause;
    throw new SkillrailError('not_configured', 'State in PostgreSQL needs the package pg-boss.', {
      fix: 'Install it beside Skillrail: npm install pg-boss@12',
      cause,
    });
  }
}
