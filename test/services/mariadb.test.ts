import { config, refusal, toolsFor, useShop } from '../tools/database/support.js';
import { serverContract } from './server-contract.js';
import { mariadbDatabase } from './servers.js';

const db = useShop('mysql', mariadbDatabase);

serverContract(db, {
  running: `SELECT id, info AS query FROM information_schema.processlist
    WHERE db = DATABASE() AND id <> CONNECTION_ID()`,
  kill: (id) => `KILL ${id}`,
  writingFunction: `CREATE FUNCTION add_digit() RETURNS INT
    BEGIN INSERT INTO digits VALUES (10); RETURN 1; END`,
});

test('date arithmetic takes bound dates, and the clock', async () => {
  const query = `SELECT SUM(price) AS total FROM kinds
    WHERE sold_on >= DATE_SUB('{{day}}', INTERVAL 7 DAY) AND sold_on < '{{day}}'
      AND sold_on > DATE_SUB(NOW(), INTERVAL {{years}} YEAR)`;
  const on = (day: string) => ({ scope: { day, years: 100 } });
  expect((await db.facts(query, on('2026-03-08'))).columns).toEqual(['price', 'sold_on']);
  expect(await db.rows(query, on('2026-03-08'))).toEqual([{ total: 12.5 }]);
  expect(await db.rows(query, on('2026-03-09'))).toEqual([{ total: null }]);
});

test('its own types become JSON', async () => {
  await db.owner.sql(`
    CREATE TABLE flags (flag BIT(1), big BIGINT UNSIGNED, lasted TIME, seen DATETIME(3));
    INSERT INTO flags VALUES (1, 18446744073709551615, '26:00:00', '2026-03-01 00:00:00.120')`);
  expect(await db.rows('SELECT * FROM flags')).toEqual([
    { flag: 1, big: '18446744073709551615', lasted: '26:00:00', seen: '2026-03-01 00:00:00.120' },
  ]);
});

test('a variable set by one call is gone in the next', async () => {
  expect(await db.rows('SELECT @mark := 7 AS mark')).toEqual([{ mark: 7 }]);
  expect(await db.rows('SELECT @mark AS mark')).toEqual([{ mark: null }]);
});

test('quotes mean what the analysis takes them to, whatever the server default', async () => {
  await db.owner.sql("SET GLOBAL sql_mode = 'ANSI'");
  const rows = await db
    .rows('SELECT "salary" AS x FROM employees LIMIT 1')
    .finally(() => db.owner.sql('SET GLOBAL sql_mode = DEFAULT'));
  expect(rows).toEqual([{ x: 'salary' }]);
});

test('a table that cannot roll back is not written to', async () => {
  await db.owner.sql('CREATE TABLE legacy (n INT) ENGINE MyISAM');
  await expect(
    db.run('database_insert', { database: 'rw', table: 'legacy', rows: [{ n: 1 }] }),
  ).rejects.toMatchObject(refusal('denied', /legacy could not be rolled back/, /InnoDB/));
});

test('a view whose definition is hidden is refused', async () => {
  await db.owner.sql(
    "CREATE USER viewer@'127.0.0.1' IDENTIFIED BY 'pw'; GRANT SELECT ON pay TO viewer@'127.0.0.1'",
  );
  const url = Object.assign(new URL(db.owner.url), { username: 'viewer', password: 'pw' }).href;
  const tools = toolsFor({ main: config(url.replace('mysql:', 'mariadb:'), { default: true }) });
  const error = await tools.facts('SELECT amount FROM pay').catch((failure) => failure);
  await tools.close();
  expect(error).toMatchObject(refusal('denied', /view pay/, /SHOW VIEW/));
});
