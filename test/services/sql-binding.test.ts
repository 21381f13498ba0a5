import mysql from 'mysql2/promise';
import pg from 'pg';
import { bindSql, parseTemplate, renderSql } from '../../src/language/index.js';

const scope = { x: `o'k\\"`, n: 7, day: '2026-12-25', ids: [1, 2], none: [], zone: 'UTC' };
const bind = (condition, dialect) =>
  bindSql(renderSql(parseTemplate(`SELECT 1 AS one WHERE ${condition}`), scope), dialect);

const everywhere = [
  "1 IN ({{ids | join(',')}}) AND 3 NOT IN ({{ids}})",
  `'2' IN ('{{ids | join("','")}}')`,
  "NOT (1 IN ({{none}})) AND 1 NOT IN ({{none}}) AND 'a' NOT IN ({{none | join}}, {{none}})",
  "DATE '2026-12-25' NOT IN ({{none}})",
  "DATE '{{day}}' - INTERVAL '{{n}}' DAY = DATE '2026-12-18'",
  "TIMESTAMP '{{day}} 10:00:00' > DATE '{{day}}'",
];

test.each([
  ...everywhere,
  "DATE '{{day}}' - INTERVAL '{{n}} days' = DATE '2026-12-18'",
  "TIMESTAMP WITH TIME ZONE '{{day}} 09:00+09' AT TIME ZONE '{{zone}}' = DATE '{{day}}'",
  String.raw`$q$'\{{n}}$q$ = $$'\{{n}}$$ AND $q$'{{x}}$q$ = $$'o'k\"$$`,
  String.raw`E'\'\x41\303\251\n{{n}}' = E'\'\x41\303\251\n7'`,
  String.raw`2 = ANY({{ids}}) AND $$o'k\"$$ = ANY({{[x]}})`,
])('on PostgreSQL, %s', async (condition) => {
  const { text, parameters } = bind(condition, 'postgres');
  const client = new pg.Client(process.env.TEST_POSTGRES_URL);
  await client.connect();
  const { rows } = await client.query(text, parameters).finally(() => client.end());
  expect(rows).toEqual([{ one: 1 }]);
});

test.each([
  ...everywhere,
  String.raw`'it\'s\n\%{{x}}' = "it's\n\%o'k\\\"" # it's`,
  `"{{n}}" = '7' AND DATE_SUB('{{day}}', INTERVAL {{n}} DAY) = '2026-12-18'`,
])('on MariaDB, %s', async (condition) => {
  const { text, parameters } = bind(condition, 'mysql');
  const client = await mysql.createConnection(process.env.TEST_MARIADB_URL);
  const [rows] = await client.execute(text, parameters).finally(() => client.end());
  expect(rows).toEqual([{ one: 1 }]);
});
