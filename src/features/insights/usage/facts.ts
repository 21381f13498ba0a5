import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Selectable } from 'kysely';
import type { Db, Tables } from '../../../store/db/schema.js';

const SLICE_ROWS = 1000;

/** From `since`, up to but not including `before`. */
export interface Period {
  since: number;
  before: number;
}

type RunRow = Selectable<Tables['run_usage']>;

export type Fact = Pick<RunRow, 'at' | 'skill' | 'requester' | 'name' | 'email'>;

export interface RunFact extends RunRow {
  /** Empty unless `withModels` is set. */
  models: string[];
  /** How long each of the run's requests waited for a person. */
  waits: number[];
}

export type CallFact = Fact & Omit<Tables['model_calls'], 'run_id' | 'key' | 'seq'>;

export interface Facts {
  runs: RunFact[];
  calls: CallFact[];
}

export interface Selection {
  period: Period;
  skill?: string;
  withModels: boolean;
}

/** The runs requested in the period, less the built-in runs that draw charts or resolve pages. */
export async function runsIn(db: Db, { period, skill, withModels }: Selection): Promise<RunFact[]> {
  const facts = new Map<string, RunFact>();
  for await (const { since, before } of slices(db, 'run_usage', period)) {
    let runs = db
      .selectFrom('run_usage')
      .where('run_usage.at', '>=', since)
      .where('run_usage.at', '<', before)
      .where('kind', 'not in', ['chart', 'resolve']);
    if (skill !== undefined) runs = runs.where('skill', '=', skill);
    for (const row of await runs.selectAll().orderBy('at').execute())
      facts.set(row.run_id, Object.assign(row, { models: [], waits: [] }));

    const waits = runs
      .innerJoin('approval_waits', 'approval_waits.run_id', 'run_usage.run_id')
      .select(['run_usage.run_id', 'waited_ms']);
    for (const { run_id, waited_ms } of await waits.execute())
      facts.get(run_id)?.waits.push(waited_ms);

    if (!withModels) continue;
    const models = runs
      .innerJoin('model_calls', 'model_calls.run_id', 'run_usage.run_id')
      .select(['run_usage.run_id', 'model'])
      .distinct();
    for (const { run_id, model } of await models.execute()) facts.get(run_id)?.models.push(model);
  }
  return [...facts.values()];
}

/** The model call attempts that began in the period, even if their runs began earlier. */
export async function callsIn(db: Db, { period, skill }: Selection): Promise<CallFact[]> {
  const found: CallFact[][] = [];
  for await (const { since, before } of slices(db, 'model_calls', period)) {
    const calls = db
      .selectFrom('model_calls')
      .innerJoin('run_usage', 'run_usage.run_id', 'model_calls.run_id')
      .select(['model_calls.at', 'skill', 'requester', 'name', 'email', 'model', 'cost'])
      .select(['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens'])
      .where('model_calls.at', '>=', since)
      .where('model_calls.at', '<', before);
    found.push(await (skill === undefined ? calls : calls.where('skill', '=', skill)).execute());
  }
  return found.flat();
}

/** Splits the period into short reads, because SQLite blocks the event loop. */
async function* slices(
  db: Db,
  table: 'run_usage' | 'model_calls',
  { since, before }: Period,
): AsyncIterable<Period> {
  for (let start = since; start < before;) {
    const last = await db
      .selectFrom(table)
      .select('at')
      .where('at', '>=', start)
      .where('at', '<', before)
      .orderBy('at')
      .limit(1)
      .offset(SLICE_ROWS)
      .executeTakeFirst();
    const end = last ? last.at + 1 : before;
    yield { since: start, before: end };
    start = end;
    await yieldToOthers();
  }
}
