import { setTimeout as delay } from 'node:timers/promises';
import { inspect } from 'node:util';
import { SkillrailError } from '../../src/core/errors.js';
import { doctor, lines } from '../cli/doctor/support.js';
import { makeProject } from '../support/project.js';
import { generatedContract } from '../tools/database/generated-contract.js';
import { inspectContract } from '../tools/database/inspect-contract.js';
import { policyContract } from '../tools/database/policy-contract.js';
import { queryContract } from '../tools/database/query-contract.js';
import { config, ENDLESS, refusal, toolsFor, type Subject } from '../tools/database/support.js';
import { writeContract } from '../tools/database/write-contract.js';

export interface ServerSql {
  /** Lists the `id` and `query` of every session that is running a statement. */
  running: string;
  kill(id: number): string;
  /** Defines `add_digit()`, which inserts a row. */
  writingFunction: string;
}

export async function until<T>(find: () => Promise<T>): Promise<NonNullable<T>> {
  for (; ; await delay(20)) {
    const found = await find();
    if (found) return found;
  }
}

/** The contract of every database, and what only a server can get wrong. */
export function serverContract(db: Subject, sql: ServerSql) {
  queryContract(db);
  inspectContract(db);
  policyContract(db);
  generatedContract(db);
  writeContract(db);

  const session = async (marker: string) =>
    (await db.owner.sql(sql.running)).find(({ query }) => query?.includes(marker));
  const endless = (marker: string) => `SELECT SUM(d0.d) AS ${marker} FROM ${ENDLESS}`;

  test('an aborted query stops on the server', async () => {
    const controller = new AbortController();
    const query = db.rows(endless('aborted'), { signal: controller.signal });
    await until(() => session('aborted'));
    controller.abort();
    await expect(query).rejects.toBe(controller.signal.reason);
    await until(async () => !(await session('aborted')));
  });

  test('closing stops what is running', async () => {
    const tools = toolsFor({ main: config(db.owner.url, { default: true }) });
    const outcome = tools.rows(endless('closed')).catch((error) => error);
    await until(() => session('closed'));
    await tools.close();
    expect(await outcome).toMatchObject(refusal('unavailable', /shutting down/));
    await until(async () => !(await session('closed')));
  });

  test('a connection lost in mid-query is unavailable', async () => {
    const outcome = db.rows(endless('lost')).catch((error) => error);
    await db.owner.sql(sql.kill((await until(() => session('lost'))).id));
    expect(await outcome).toMatchObject(refusal('unavailable', /"main"/));
  });

  test('one huge value is past result_bytes', async () => {
    await expect(
      db.rows("SELECT REPEAT('x', 15000000) AS huge", { limits: { result_bytes: 1000 } }),
    ).rejects.toMatchObject(refusal('limit_exceeded', /1,000 bytes/));
  });

  test('a stored function is refused by the analysis, and cannot write without it', async () => {
    await db.owner.sql(sql.writingFunction);
    await expect(db.facts('SELECT add_digit()')).rejects.toMatchObject(
      refusal('denied', /stored function add_digit/),
    );
    await expect(db.rows('SELECT add_digit()')).rejects.toMatchObject(
      refusal('failed', /read.only transaction/i),
    );
  });

  test('a wrong password is unavailable, and is not shown', async () => {
    const url = Object.assign(new URL(db.owner.url), { password: 'hunter2' }).href;
    const tools = toolsFor({ main: config(url, { default: true }) });
    const error = await tools.rows('SELECT 1').catch((failure) => failure);
    await tools.close();
    expect(error).toMatchObject(refusal('unavailable', /password/));
    expect(inspect(error)).not.toContain('hunter2');
  });

  test('doctor counts the tables, and fails a wrong password without showing it', async () => {
    const wrong = Object.assign(new URL(db.owner.url), { password: 'hunter2' }).href;
    const databases = { good: { url: db.owner.url }, wrong: { url: wrong } };
    const found = (await doctor(makeProject({ config: { databases } }))).of('databases');
    const { tables } = await db.run('database_schema', {});
    expect(found).toEqual(
      lines(`^ok databases.good: \\w+ shows ${tables.length} tables`, /^failed .*password/),
    );
    expect(found.join()).not.toContain('hunter2');
  });

  test('a write rolls back if more rows come to match while it waits for a lock', async () => {
    await db.owner.sql('CREATE TABLE racing (n INTEGER); INSERT INTO racing VALUES (1)');
    const lock =
      db.dialect === 'postgres'
        ? 'LOCK racing IN EXCLUSIVE MODE'
        : 'SELECT * FROM racing FOR UPDATE';
    await db.owner.sql(`BEGIN; ${lock}; INSERT INTO racing VALUES (2)`);
    const input = { database: 'rw', table: 'racing', where: 'n > 0', limit: 1 };
    const outcome = db.run('database_delete', input).catch((error) => error);
    await until(() => session('DELETE FROM'));
    await db.owner.sql('COMMIT');
    expect(await outcome).toMatchObject({ ...refusal('failed', /2 rows match/), uncertain: false });
    expect(await db.rows('SELECT n FROM racing')).toHaveLength(2);
  });

  test('a write aborted before COMMIT is known not to have happened', async () => {
    await db.owner.sql('BEGIN; SELECT * FROM employees FOR UPDATE');
    const controller = new AbortController();
    const input = { database: 'rw', table: 'employees', where: 'id = 1', limit: 1 };
    const write = db.run('database_delete', input, { signal: controller.signal });
    await until(() => session('DELETE FROM'));
    controller.abort(new SkillrailError('timeout', 'Time is up.'));
    await expect(write).rejects.toMatchObject({ code: 'timeout', uncertain: false });
    await db.owner.sql('COMMIT');
    await until(async () => !(await session('DELETE FROM')));
    expect(await db.rows('SELECT id FROM employees')).toHaveLength(3);
  });
}
